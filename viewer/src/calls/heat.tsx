// Colours for counts, on a logarithmic scale.
import { roughCount } from "../format";
import { rampColor } from "../ui/palette";

/** Black figures can be read on every hue of it. */
const LIGHTNESS = 64;

export const heatColor = (value: number, most: number) =>
  rampColor(Math.log(Math.max(1, value)) / Math.log(Math.max(10, most)), LIGHTNESS);

export function HeatKey({ most, what }: { most: number; what: string }) {
  const steps = Array.from({ length: Math.floor(Math.log10(Math.max(10, most))) + 1 }, (_, power) => 10 ** power);
  return (
    <ul class="key heat">
      <li class="faint">{what}:</li>
      {steps.map((value) => (
        <li>
          <i style={{ background: heatColor(value, most) }} />
          {roughCount(value)}
        </li>
      ))}
    </ul>
  );
}
