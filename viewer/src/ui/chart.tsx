// Figures against the times of the dumps.
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { clockTime } from "../format";
import { dumpByNumber } from "../state/session";

import { axesFor } from "./plot-style";
import { usePlot } from "./use-plot";

export interface Moment {
  time_ms: number;
  label: string;
}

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
  /** By number, where they are not the recording's dumps. */
  moments?: Map<number, Moment>;
  /** With this, a drag chooses the first and last of some dumps, and does not zoom. */
  onRange?: (from: number, to: number) => void;
  /** What lies outside it is dimmed. */
  range?: [number, number];
}

const MOST_DOTS = 40;
const DRAG_PIXELS = 8;
/** Around a single dump, which has no span of its own. */
const LONE_SECONDS = 30;

function stacked(series: Series[]): Series[] {
  let below: number[] = [];
  return series
    .map((each) => ({ ...each, values: (below = each.values.map((value, i) => value + (below[i] ?? 0))) }))
    .reverse();
}

function optionsFor(
  host: HTMLElement,
  drawn: Series[],
  { format, kind, onRange }: ChartProps,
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
    cursor: { y: false, points: { show: kind === "lines" }, drag: { x: true, dist: DRAG_PIXELS, setScale: !onRange } },
    scales: {
      x: {
        range: (plot, min, max) => {
          const [lone = 0, next] = plot.data[0];
          return next === undefined ? [lone - LONE_SECONDS, lone + LONE_SECONDS] : [min, max];
        },
      },
      y: { range: (_, __, most) => [0, Math.max(1, most * 1.05)] },
    },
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

function dimOutside(plot: uPlot, [from = 0, to = 0]: number[]): void {
  const { ctx, bbox } = plot;
  const [left, right] = [plot.valToPos(from, "x", true), plot.valToPos(to, "x", true)];
  ctx.fillStyle = `${getComputedStyle(plot.root)
    .getPropertyValue("--surface")
    .replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3")}b0`;
  ctx.fillRect(bbox.left, bbox.top, Math.max(0, left - bbox.left), bbox.height);
  ctx.fillRect(right, bbox.top, Math.max(0, bbox.left + bbox.width - right), bbox.height);
}

export function Chart(props: ChartProps) {
  const { format, kind, height, onPick, hidesLegend, range } = props;
  const host = useRef<HTMLDivElement>(null);
  const latestProps = useRef(props);
  latestProps.current = props;
  const [hovered, setHovered] = useState<number | null>(null);
  const [zoomOut, setZoomOut] = useState<() => void>();
  const all: Map<number, Moment> = props.moments ?? dumpByNumber.value;
  const numbers = props.at ?? [...all.keys()].slice(0, props.series[0]?.values.length ?? 0);
  const at = numbers.filter((dump) => all.has(dump));
  const series = props.series.map((each) => ({
    ...each,
    values: each.values.filter((_, i) => all.has(numbers[i] ?? 0)),
  }));

  const make = (element: HTMLElement, width: number) => {
    const drawn = kind === "stacked" ? stacked(series) : series;
    let latest = 0;
    const seconds = at.map((dump) => (latest = Math.max(latest + 0.001, (all.get(dump)?.time_ms ?? 0) / 1000)));
    const [min = 0, max = 0] = [seconds[0], seconds.at(-1)];
    const noteZoom = (plot: uPlot) => {
      const isZoomed = (plot.scales.x?.min ?? min) > min || (plot.scales.x?.max ?? max) < max;
      setZoomOut(() => (isZoomed ? () => plot.setScale("x", { min, max }) : undefined));
    };
    const choose = (plot: uPlot) => {
      const { left, width: across } = plot.select;
      const [from = 0, to = 0] = [left, left + across].map((x) => at[plot.posToIdx(x)] ?? 0);
      plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
      if (across > 0 && from < to) latestProps.current.onRange?.(from, to);
    };
    const hooks = {
      setCursor: [(plot: uPlot) => setHovered(plot.cursor.idx ?? null)],
      setScale: [noteZoom],
      setSelect: props.onRange ? [choose] : [],
      draw: range
        ? [
            (plot: uPlot) =>
              dimOutside(
                plot,
                range.map((dump) => seconds[at.indexOf(dump)] ?? NaN),
              ),
          ]
        : [],
    };
    const plot = new uPlot(
      { ...optionsFor(element, drawn, props), width, height, hooks },
      [seconds, ...drawn.map(({ values }) => values)],
      element,
    );
    let pressedAt = 0;
    plot.over.addEventListener("mousedown", ({ clientX }) => (pressedAt = clientX));
    plot.over.addEventListener("click", ({ clientX }) => {
      if (Math.abs(clientX - pressedAt) < DRAG_PIXELS) latestProps.current.onPick?.(at[plot.cursor.idx ?? 0] ?? 1);
    });
    return plot;
  };
  usePlot(host, make, [JSON.stringify(series.map(({ values }) => values)), at.length, String(range)]);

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
            In dump {at[index]}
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
