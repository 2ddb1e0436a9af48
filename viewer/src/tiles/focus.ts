// The space, streams and tile that the other panels describe, and the marked tiles.
import { computed, signal } from "@preact/signals";
import type { Params } from "../api/backend";
import type { Picture, Stream } from "./picture";
import { source } from "./tape";
import { shownStreams } from "./values";

export const STREAM_KEYS = ["stream", "stream2", "stream3"];

/** The parameters of the space view that was last used. */
const lastUsed = signal<Params | undefined>(undefined);
export const focusedTile = signal<{ space: number; tile: number } | undefined>(undefined);
const marks = signal(new Map<number, ReadonlySet<number>>());
const NO_MARKS: ReadonlySet<number> = new Set();

export const focusedView = computed((): Params => {
  const spaces = source.value?.spaces ?? [];
  const main = spaces.findIndex((space) => space.is_main);
  return Number(lastUsed.value?.space) < spaces.length && lastUsed.value
    ? lastUsed.value
    : { space: String(main >= 0 ? main : spaces.length - 1) };
});
export const focusedSpace = computed(() => Number(focusedView.value.space));

export function focusOn(params: Params): void {
  lastUsed.value = params;
}

/** One to three. */
export function streamsOf(picture: Picture, params: Params): Stream[] {
  const [first, ...more] = STREAM_KEYS.map((key) => picture.streams.find(({ name }) => name === params[key]));
  return [first ?? shownStreams(picture)[0], ...more].filter((stream) => stream !== undefined);
}

export const marksOf = (space: number) => marks.value.get(space) ?? NO_MARKS;

export function setMarks(space: number, tiles: Iterable<number>): void {
  marks.value = new Map(marks.value).set(space, new Set(tiles));
}

export function toggleMark(space: number, tile: number): void {
  const next = new Set(marksOf(space));
  if (!next.delete(tile)) next.add(tile);
  setMarks(space, next);
}

export function tilesBetween(one: number, other: number): number[] {
  return Array.from({ length: Math.abs(one - other) + 1 }, (_, i) => Math.min(one, other) + i);
}
