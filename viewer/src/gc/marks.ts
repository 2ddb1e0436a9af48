// Draws a GC log's points, and the dumps, on a plot that has only axes.
import type uPlot from "uplot";
import type { HeapPoint, Span } from "../api/questions";
import { BLUE, NEUTRAL, PURPLE } from "../ui/palette";
import type { PlacedDump } from "./axis";

const LABEL_ROOM = 22;

const xOf = (plot: uPlot, at: number) => plot.valToPos(at, "x", true);
const yOf = (plot: uPlot, value: number) => plot.valToPos(value, "y", true);

function stroke(plot: uPlot, points: [number, number | null][], color: string, width: number): void {
  const { ctx } = plot;
  ctx.beginPath();
  for (const [at, value] of points) if (value !== null) ctx.lineTo(xOf(plot, at), yOf(plot, value));
  ctx.strokeStyle = color;
  ctx.lineWidth = width * devicePixelRatio;
  ctx.stroke();
}

export function drawHeap(plot: uPlot, points: HeapPoint[]): void {
  const [first] = points;
  const last = points.at(-1);
  if (!first || !last) return;
  const committed = points.map(([, to, , , bytes]): [number, number | null] => [to, bytes]);
  stroke(plot, committed, NEUTRAL, 1.5);
  const used = points.flatMap(([from, to, before, after]): [number, number | null][] => [
    [from, before],
    [to, after],
  ]);
  stroke(plot, used, BLUE, 1);
  plot.ctx.lineTo(xOf(plot, last[1]), yOf(plot, 0));
  plot.ctx.lineTo(xOf(plot, first[0]), yOf(plot, 0));
  plot.ctx.fillStyle = `${BLUE}30`;
  plot.ctx.fill();
}

/** Each as wide as it lasted, and between the two values that `extent` gives. */
export function drawSpans(
  plot: uPlot,
  spans: Span[],
  extent: (span: Span) => [number, number],
  color: (span: Span) => string,
): void {
  for (const span of spans) {
    const [left, right] = [xOf(plot, span[0]), xOf(plot, span[1])];
    const [bottom = 0, top = 0] = extent(span).map((value) => yOf(plot, value));
    plot.ctx.fillStyle = color(span);
    plot.ctx.fillRect(left, bottom, Math.max(1.5 * devicePixelRatio, right - left), Math.min(-2, top - bottom));
  }
}

/** A band for each dump's pause. With `showsLive`, also its number, and a dot at its live bytes. */
export function drawDumps(plot: uPlot, dumps: PlacedDump[], showsLive: boolean): void {
  const { ctx, bbox } = plot;
  let labelled = -Infinity;
  for (const { at, pause_ms, bytes, dump } of dumps) {
    const left = xOf(plot, at);
    ctx.fillStyle = `${PURPLE}30`;
    ctx.fillRect(left, bbox.top, xOf(plot, at + pause_ms / 1000) - left, bbox.height);
    ctx.fillStyle = PURPLE;
    ctx.fillRect(left, bbox.top, devicePixelRatio, bbox.height);
    if (!showsLive) continue;
    ctx.beginPath();
    ctx.arc(left, yOf(plot, bytes), 3.5 * devicePixelRatio, 0, 2 * Math.PI);
    ctx.fill();
    if (left - labelled < LABEL_ROOM * devicePixelRatio) continue;
    labelled = left;
    ctx.font = `bold ${11 * devicePixelRatio}px sans-serif`;
    ctx.textAlign = "right";
    ctx.textBaseline = "top";
    ctx.fillText(String(dump), left - 3 * devicePixelRatio, bbox.top + 2);
  }
}
