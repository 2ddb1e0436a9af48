// Figures against the times of the dumps.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { clockTime } from "../format";
import { dumpByNumber } from "../state/session";
import { theme } from "../state/settings";
import { axesFor } from "./plot-style";
import { useSize } from "./use-size";

export interface Series {
  label: ComponentChildren;
  color: string;
  values: number[];
}

interface ChartProps {
  series: Series[];
  /** The dump of each value, where that is not 1, 2, 3... */
  at?: number[];
  format: (value: number) => string;
  kind: "stacked" | "lines";
  height: number;
  onPick?: (dump: number) => void;
  hidesLegend?: boolean;
}

const MOST_DOTS = 40;

function stacked(series: Series[]): Series[] {
  let below: number[] = [];
  return series
    .map((each) => ({ ...each, values: (below = each.values.map((value, i) => value + (below[i] ?? 0))) }))
    .reverse();
}

function optionsFor(
  host: HTMLElement,
  drawn: Series[],
  { format, kind }: ChartProps,
): Omit<uPlot.Options, "width" | "height"> {
  const style = getComputedStyle(host);
  const times = (_: uPlot, seconds: number[]) =>
    seconds.map((each) =>
      !Number.isInteger(each)
        ? ""
        : (seconds.at(-1) ?? 0) - (seconds[0] ?? 0) > 86_400
          ? new Date(each * 1000).toLocaleDateString()
          : clockTime(each * 1000),
    );
  return {
    padding: [10, 26, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: kind === "lines" }, drag: { x: true, dist: 8 } },
    scales: { y: { range: (_, __, most) => [0, Math.max(1, most * 1.05)] } },
    axes: axesFor(host, { values: times }, format),
    series: [
      {},
      ...drawn.map(({ color, values }) =>
        kind === "stacked"
          ? { fill: color, stroke: style.getPropertyValue("--surface"), width: 0.5, points: { show: false } }
          : {
              stroke: color,
              fill: drawn.length === 1 ? `${color}22` : undefined,
              width: 2,
              points: { show: values.length <= MOST_DOTS, size: 5, fill: color },
            },
      ),
    ],
  };
}

export function Chart(props: ChartProps) {
  const { series, format, kind, height, onPick, hidesLegend } = props;
  const host = useRef<HTMLDivElement>(null);
  const { width } = useSize(host);
  const [hovered, setHovered] = useState<number | null>(null);
  const [zoomOut, setZoomOut] = useState<() => void>();
  const all = dumpByNumber.value;
  const numbers = props.at ?? [...all.keys()].slice(0, series[0]?.values.length ?? 0);
  const at = numbers.filter((dump) => all.has(dump));
  const ofKept = (values: number[]) => values.filter((_, i) => all.has(numbers[i] ?? 0));

  useEffect(() => {
    if (!host.current || width === 0) return undefined;
    const drawn = kind === "stacked" ? stacked(series) : series;
    let latest = 0;
    const seconds = at.map((dump) => (latest = Math.max(latest + 0.001, (all.get(dump)?.time_ms ?? 0) / 1000)));
    const [min = 0, max = 0] = [seconds[0], seconds.at(-1)];
    const noteZoom = (plot: uPlot) => {
      const isZoomed = (plot.scales.x?.min ?? min) > min || (plot.scales.x?.max ?? max) < max;
      setZoomOut(() => (isZoomed ? () => plot.setScale("x", { min, max }) : undefined));
    };
    const hooks = { setCursor: [(plot: uPlot) => setHovered(plot.cursor.idx ?? null)], setScale: [noteZoom] };
    const plot = new uPlot(
      { ...optionsFor(host.current, drawn, props), width, height, hooks },
      [seconds, ...drawn.map(({ values }) => ofKept(values))],
      host.current,
    );
    plot.over.addEventListener("click", () => onPick?.(at[plot.cursor.idx ?? 0] ?? 1));
    return () => plot.destroy();
  }, [JSON.stringify(series.map(({ values }) => values)), at.length, width, theme.value]);

  const index = hovered ?? at.length - 1;
  const dump = all.get(at[index] ?? 0);
  return (
    <div class={onPick ? "chart pickable" : "chart"}>
      <div ref={host} style={{ height: `${height}px` }} />
      {zoomOut && (
        <button class="zoom-out" onClick={zoomOut}>
          Zoom out
        </button>
      )}
      {!hidesLegend && dump && (
        <ul class="key">
          <li class="faint">
            In dump {dump.dump}
            {dump.label && ` · ${dump.label}`}:
          </li>
          {series.map(({ label, color, values }) => (
            <li>
              <i style={{ background: color }} />
              <span>{label}</span>
              <b>{format(values[index] ?? 0)}</b>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
