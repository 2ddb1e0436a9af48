// Event filters, and playing the tape through them. While a server is connected, it applies them itself.
import { computed, signal } from "@preact/signals";
import type { Filter } from "../api/backend";
import { command } from "../state/session";
import { events, goToEvent, isConnected, position, source } from "./tape";

const NEW_PICTURE_MS = 400;
const SAME_PICTURE_MS = 30;
const PASSES_ALL: Filter = { enabled: true, delay_ms: 0, pause: false, period: 1 };

const ownFilters = signal<Filter[]>([]);
export const isPlaying = signal(false);

export const filters = computed(() => {
  const set = isConnected.value ? source.value?.filters : ownFilters.value;
  return source.value?.event_names?.map((_, kind) => set?.[kind] ?? PASSES_ALL) ?? [];
});

function setFilters(all: Filter[]): void {
  if (isConnected.value) void command("tiles/filters", all);
  else ownFilters.value = all;
}

export const changeFilter = (kind: number, change: Partial<Filter>) =>
  setFilters(filters.value.map((each, index) => (index === kind ? { ...each, ...change } : each)));
export const resetFilters = () => setFilters(filters.value.map(() => PASSES_ALL));

const replayFilter = (kind: number) => (isConnected.value ? undefined : filters.value[kind]) ?? PASSES_ALL;

/** To the nearest event in that direction that the filters let through. False if there is none. */
export function step(direction: 1 | -1): boolean {
  for (let index = position.value + direction, event; (event = events.value[index]); index += direction) {
    const { enabled, period } = replayFilter(event.kind);
    if (!enabled || Math.max(0, (event.counts[event.kind] ?? 1) - 1) % period !== 0) continue;
    goToEvent(index);
    return true;
  }
  return false;
}

let timer: number | undefined;

export function stopPlaying(): void {
  clearTimeout(timer);
  isPlaying.value = false;
}

function advance(): void {
  const before = events.value[position.value];
  const event = step(1) ? events.value[position.value] : undefined;
  if (!event || replayFilter(event.kind).pause) return stopPlaying();
  const isNew = String(event.pictures) !== String(before?.pictures);
  timer = window.setTimeout(advance, (isNew ? NEW_PICTURE_MS : SAME_PICTURE_MS) + replayFilter(event.kind).delay_ms);
}

export function startPlaying(): void {
  stopPlaying();
  if (position.value === events.value.length - 1) goToEvent(0);
  isPlaying.value = true;
  timer = window.setTimeout(advance, NEW_PICTURE_MS);
}
