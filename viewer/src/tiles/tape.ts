// The events so far, and which of them is shown.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { backend, state } from "../state/session";
import { aligned } from "./alignment";
import { forgetPictures, loadPicture, type Picture } from "./picture";

export interface TapeEvent {
  kind: number;
  elapsedMs: number;
  compensationMs: number;
  pictures: number[];
  counts: number[];
}

export const source = computed(() => state.value?.tiles);
export const run = computed(() => source.value?.run);
export const spaceNames = computed(() => source.value?.spaces?.map(({ name }) => name) ?? []);
export const isConnected = computed(() =>
  Boolean(source.value?.is_server && ["running", "pausing", "paused", "stepping"].includes(source.value.phase)),
);

export const events = signal<TapeEvent[]>([]);
/** Undefined follows the newest. */
const chosen = signal<number | undefined>(undefined);
export const isFollowing = computed(() => chosen.value === undefined);
export const position = computed(() => Math.min(chosen.value ?? Infinity, events.value.length - 1));
export const currentEvent = computed(() => events.value[position.value]);

export function goToEvent(index: number | undefined): void {
  chosen.value = index === undefined ? undefined : Math.max(0, index);
}

let loadedRun: number | undefined;
let isLoading = false;

async function loadEvents(): Promise<void> {
  if (isLoading) return;
  isLoading = true;
  while (events.peek().length < (source.peek()?.event_count ?? 0)) {
    const askedRun = loadedRun;
    const rows = await backend.events(events.peek().length).catch(() => []);
    if (rows.length === 0) break;
    const spaces = spaceNames.peek().length;
    const more = rows.map(([kind = 0, elapsedMs = 0, compensationMs = 0, ...rest]) => ({
      kind,
      elapsedMs,
      compensationMs,
      pictures: rest.slice(0, spaces),
      counts: rest.slice(spaces),
    }));
    if (askedRun === loadedRun) events.value = events.peek().concat(more);
  }
  isLoading = false;
}

effect(() => {
  const now = source.value;
  untracked(() => {
    if (now && now.run !== loadedRun) {
      batch(() => {
        if (loadedRun) chosen.value = undefined;
        events.value = [];
      });
      loadedRun = now.run;
      forgetPictures();
    }
    void loadEvents();
  });
});

/** Laid out as the space's newest picture is, so that a tile means the same at every event. */
export async function loadAligned(number: number, space: number): Promise<Picture> {
  const [picture, newest] = await Promise.all(
    [number, events.peek().at(-1)?.pictures[space] ?? number].map(loadPicture),
  );
  return picture && newest ? aligned(picture, newest) : loadPicture(number);
}

/** The space at the event that is shown. The last picture stays until the next has come. */
export function usePicture(space: number): Picture | undefined {
  const number = currentEvent.value?.pictures[space];
  const [shown, setShown] = useState<{ space: number; picture: Picture }>();
  useEffect(() => {
    let isWanted = true;
    if (number !== undefined)
      loadAligned(number, space).then(
        (picture) => isWanted && setShown({ space, picture }),
        () => {},
      );
    return () => {
      isWanted = false;
    };
  }, [number, space, run.value]);
  return number !== undefined && shown?.space === space ? shown.picture : undefined;
}
