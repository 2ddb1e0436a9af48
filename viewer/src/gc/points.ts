import type { GcPoints, HeapPoint, Span } from "../api/questions";
import type { Range } from "./axis";

/** The heap's points, parted where a run ends or the log has a gap. */
export function runsOf({ heap, breaks }: GcPoints): HeapPoint[][] {
  const runs: HeapPoint[][] = [];
  let passed = 0;
  for (const point of heap) {
    const before = passed;
    while ((breaks[passed] ?? Infinity) < point[0]) passed++;
    if (passed > before || runs.length === 0) runs.push([]);
    runs.at(-1)?.push(point);
  }
  return runs;
}

/** A stretch has only the events that begin in it. The whole log lends it what reaches in, and a heap point beyond each edge. */
export function withEdges(part: GcPoints, whole: GcPoints, [from, to]: Range): GcPoints {
  const reachingIn = (spans: Span[]) =>
    spans
      .filter(([start, end]) => start < from && end > from)
      .map(([start, end, longest, total, kind]): Span => [start, end, longest, total, part.kinds.length + kind]);
  return {
    ...part,
    heap: [
      ...whole.heap.filter(([start]) => start < from).slice(-2),
      ...part.heap,
      ...whole.heap.filter(([start]) => start > to).slice(0, 1),
    ],
    pauses: [...reachingIn(whole.pauses), ...part.pauses],
    concurrent: [...reachingIn(whole.concurrent), ...part.concurrent],
    stalls: [...reachingIn(whole.stalls), ...part.stalls],
    kinds: [...part.kinds, ...whole.kinds],
    breaks: whole.breaks,
  };
}
