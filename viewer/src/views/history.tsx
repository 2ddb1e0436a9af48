import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { registerView, type ViewProps } from "../dock/registry";
import { customColors, theme } from "../state/settings";
import { WithStream } from "../tiles/companions";
import { focusedSpace, focusedTile } from "../tiles/focus";
import { lookOf, plainPixel, Surface } from "../tiles/paint";
import type { Picture } from "../tiles/picture";
import { stopPlaying } from "../tiles/playback";
import { events, goToEvent, loadAligned, position, run, type TapeEvent } from "../tiles/tape";

const MOST_ROWS = 120;
const MOST_COLUMNS = 4096;

/** The events at which the space changed, thinned out by a power of two so that a live tape keeps its rows. */
function scenesOf(all: TapeEvent[], space: number): number[] {
  const changes = [...all.keys()].filter((index) => all[index]?.pictures[space] !== all[index - 1]?.pictures[space]);
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(changes.length / MOST_ROWS)));
  return changes.filter((_, index) => index % stride === 0 || index === changes.length - 1);
}

const widest = (pictures: Picture[]) => Math.max(1, ...pictures.map(({ controls }) => controls.length));

function paint(pictures: Picture[], streamName: string): Surface | undefined {
  const tiles = widest(pictures);
  const looks = pictures.map((picture) =>
    lookOf(
      picture,
      picture.streams.filter(({ name }) => name === streamName),
      {},
    ),
  );
  const surface = looks[0] && new Surface(Math.min(tiles, MOST_COLUMNS), looks.length, looks[0].parts.Background);
  looks.forEach((look, row) => {
    for (let x = 0; surface && x < surface.width; x++)
      surface.fill(x, row, 1, 1, plainPixel(look, Math.floor((x * tiles) / surface.width)));
  });
  return surface;
}

function History({ space, streamName }: { space: number; streamName: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scenes = useMemo(() => scenesOf(events.value, space), [events.value, space]);
  const [pictures, setPictures] = useState<Picture[]>([]);
  useEffect(() => {
    let isWanted = true;
    Promise.all(scenes.map((index) => loadAligned(events.value[index]?.pictures[space] ?? 0, space))).then(
      (all) => isWanted && setPictures(all),
      () => {},
    );
    return () => {
      isWanted = false;
    };
  }, [String(scenes), space, run.value]);
  useEffect(
    () => paint(pictures, streamName)?.showOn(canvas.current),
    [pictures, streamName, theme.value, customColors.value],
  );

  const pick = ({ offsetX, offsetY }: MouseEvent) => {
    const { clientWidth = 1, clientHeight = 1 } = canvas.current ?? {};
    stopPlaying();
    goToEvent(scenes[Math.floor((offsetY / clientHeight) * scenes.length)]);
    focusedTile.value = { space, tile: Math.floor((offsetX / clientWidth) * widest(pictures)) };
  };
  const row = scenes.findLastIndex((index) => index <= position.value);
  return (
    <div class="history">
      <div class="faint">
        <span>event {(scenes[0] ?? 0) + 1}</span>
        <span>event {(scenes.at(-1) ?? 0) + 1}</span>
      </div>
      <div>
        <canvas ref={canvas} onClick={pick} aria-label="Tiles against time" />
        <div
          class="cursor"
          style={{ top: `${(100 * row) / scenes.length}%`, height: `${100 / scenes.length}%`, width: "100%" }}
        />
      </div>
    </div>
  );
}

function HistoryView(props: ViewProps) {
  return (
    <WithStream {...props} hint="Tiles across, time down. Click to go there.">
      {(_, stream) => <History space={focusedSpace.value} streamName={stream.name} />}
    </WithStream>
  );
}

registerView({
  id: "history",
  workspace: "tiles",
  title: "History",
  Component: HistoryView,
  place: "bottom",
  order: 10,
});
