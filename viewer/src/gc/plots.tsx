// Heap use, pauses and concurrent phases, one above another on the same axis.
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import type { GcPoints, Span } from "../api/questions";
import { fineDuration, size } from "../format";

import { Link } from "../ui/names";
import { BLUE, categoryColor, NEUTRAL, PURPLE, RED } from "../ui/palette";
import { axesFor } from "../ui/plot-style";
import { usePlot } from "../ui/use-plot";
import { ticksIn, type Axis, type Range } from "./axis";
import { drawDumps, drawHeap, drawSpans } from "./marks";
import { runsOf } from "./points";

interface PlotsProps {
  points: GcPoints;
  axis: Axis;
  range: Range;
  onZoom: (range?: Range) => void;
}

interface StripProps extends PlotsProps {
  name: string;
  height: number;
  most: number;
  format: (value: number) => string;
  draw: (plot: uPlot) => void;
  onHover: (at?: number) => void;
}

const NARROWEST_SECONDS = 0.002;
const MOST_DUMP_LINKS = 12;

function Strip({ points, axis, range, onZoom, name, height, most, format, draw, onHover }: StripProps) {
  const host = useRef<HTMLDivElement>(null);
  const make = (element: HTMLElement, width: number) => {
    const drawClipped = (plot: uPlot) => {
      const { ctx, bbox } = plot;
      ctx.save();
      ctx.beginPath();
      ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
      ctx.clip();
      draw(plot);
      drawDumps(plot, axis.dumps, format === size);
      ctx.restore();
    };
    const zoom = (plot: uPlot) => {
      const from = plot.posToVal(plot.select.left, "x");
      const to = plot.posToVal(plot.select.left + plot.select.width, "x");
      if (plot.select.width > 0) onZoom([from, Math.max(to, from + NARROWEST_SECONDS)]);
    };
    const hover = ({ cursor: { left = -1 } }: uPlot) => onHover(left < 0 ? undefined : plot.posToVal(left, "x"));
    const labels = (_: uPlot, ticks: number[]) => ticks.map((at) => axis.label(at, range[1] - range[0]));
    const plot: uPlot = new uPlot(
      {
        width,
        height,
        padding: [6, 36, 0, 0],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: true, dist: 8, setScale: false } },
        scales: { x: { time: false, range }, y: { range: [0, most * 1.06 || 1] } },
        axes: axesFor(
          element,
          { values: labels, splits: () => ticksIn(range, axis, Math.min(11, width / 130)) },
          format,
        ),
        series: [{}, { paths: () => null, points: { show: false } }],
        hooks: { draw: [drawClipped], setSelect: [zoom], setCursor: [hover] },
      },
      [range, [0, 0]],
      element,
    );
    plot.over.addEventListener("dblclick", () => onZoom());
    return plot;
  };
  usePlot(host, make, [points, axis, ...range]);
  return <div ref={host} role="img" aria-label={name} style={{ height: `${height}px` }} />;
}

function nearest<Point extends [number, number, ...unknown[]]>(points: Point[], at?: number): Point | undefined {
  if (at === undefined) return undefined;
  const distance = ([from, to]: Point) => Math.max(from - at, at - to, 0) + 1e-9 * (to - from);
  return points.reduce<Point | undefined>(
    (best, each) => (best && distance(best) <= distance(each) ? best : each),
    undefined,
  );
}

function Key({ color, children }: { color: string; children: ComponentChildren }) {
  return (
    <li>
      <i style={{ background: color }} />
      <span>{children}</span>
    </li>
  );
}

export function GcPlots(props: PlotsProps) {
  const { points, axis, range } = props;
  const [hovered, setHovered] = useState<number>();
  const shared = { ...props, onHover: setHovered };
  const isSeen = ([from, to]: [number, number, ...unknown[]]) => to >= range[0] && from <= range[1];
  const kindOf = (span: Span) => points.kinds[span[4]]?.kind ?? "";
  const describe = (span?: Span) =>
    span && `${[kindOf(span), points.kinds[span[4]]?.cause].filter(Boolean).join(": ")}, ${fineDuration(span[2])}`;

  const spanRow = (name: string, spans: Span[], hasLanes: boolean) => {
    const kinds = [...new Set(spans.map(kindOf))].sort();
    const colorOf = (kind: string) =>
      /full/i.test(kind) ? RED : categoryColor([1, 2, 6, 5, 0, 8, 7, 9][kinds.indexOf(kind) % 8] ?? 0);
    const lane = (span: Span): [number, number] => [
      kinds.indexOf(kindOf(span)) + 0.1,
      kinds.indexOf(kindOf(span)) + 0.9,
    ];
    const seen = spans.filter(isSeen);
    return (
      spans.length > 0 && (
        <div class="chart">
          <h4>
            {name} <span class="readout">{describe(nearest(seen, hovered))}</span>
          </h4>
          <Strip
            {...shared}
            name={name}
            height={hasLanes ? 44 + 7 * Math.min(12, kinds.length) : 130}
            most={hasLanes ? kinds.length : Math.max(0, ...seen.map((span) => span[2]))}
            format={hasLanes ? () => "" : fineDuration}
            draw={(plot) =>
              drawSpans(plot, seen, hasLanes ? lane : (span) => [0, span[2]], (span) => colorOf(kindOf(span)))
            }
          />
          <ul class="key">
            {kinds.map((kind) => (
              <Key color={colorOf(kind)}>{kind}</Key>
            ))}
          </ul>
        </div>
      )
    );
  };

  const dumps = axis.dumps.filter(({ at, pause_ms }) => isSeen([at, at + pause_ms / 1000]));
  const [, , before, after] = nearest(points.heap, hovered) ?? [];
  const sizes = points.heap.flatMap(([, , ...bytes]) => Math.max(...bytes.map(Number)));
  return (
    <>
      <div class="chart">
        <h4>
          Heap <span class="readout">{after !== undefined && `${size(before ?? after)} → ${size(after)}`}</span>
        </h4>
        <Strip
          {...shared}
          name="Heap"
          height={210}
          most={Math.max(0, ...sizes, ...dumps.map(({ bytes }) => bytes))}
          format={size}
          draw={(plot) => runsOf(points).forEach((run) => drawHeap(plot, run))}
        />
        <ul class="key">
          <Key color={BLUE}>Used</Key>
          <Key color={NEUTRAL}>Committed</Key>
          {dumps.length > 0 && <Key color={PURPLE}>Dumps, with their live bytes:</Key>}
          {dumps.slice(0, MOST_DUMP_LINKS).map(({ dump, at }) => (
            <li class="dump" title={axis.label(at, 1)}>
              <Link to="classes" params={{ dump: String(dump) }}>
                {dump}
              </Link>
            </li>
          ))}
          {dumps.length > MOST_DUMP_LINKS && <li>…</li>}
        </ul>
      </div>
      {spanRow("Pauses", points.pauses, false)}
      {spanRow("Stalls of single threads", points.stalls, false)}
      {spanRow("Concurrent phases", points.concurrent, true)}
    </>
  );
}
