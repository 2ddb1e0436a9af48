import type uPlot from "uplot";
import { size } from "../format";

const BINARY_STEPS = Array.from({ length: 52 }, (_, power) => 2 ** power);

/** The axes of time and of values, in the theme's colours. */
export function axesFor(host: HTMLElement, times: uPlot.Axis, format: (value: number) => string): uPlot.Axis[] {
  const style = getComputedStyle(host);
  const axis = {
    stroke: style.getPropertyValue("--faint"),
    font: `11px ${style.fontFamily}`,
    grid: { stroke: style.getPropertyValue("--line"), width: 1 },
    ticks: { show: false },
  };
  return [
    { ...axis, size: 26, space: 76, grid: { show: false }, ...times },
    {
      ...axis,
      size: 66,
      space: 32,
      incrs: format === size ? BINARY_STEPS : undefined,
      values: (_, values) => values.map((value) => format(value).replace(".0 ", " ")),
    },
  ];
}
