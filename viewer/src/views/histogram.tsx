import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, roughCount } from "../format";
import { enumColor, streamColor } from "../tiles/colors";
import { WithStream } from "../tiles/companions";
import { focusedSpace, setMarks } from "../tiles/focus";
import type { Picture, Stream } from "../tiles/picture";
import { isEnum, usedTiles } from "../tiles/values";

const MOST_BINS = 20;

interface Bin {
  label: string;
  range: string;
  color: string;
  tiles: number[];
}

function binsOf(picture: Picture, stream: Stream): Bin[] {
  const tiles = usedTiles(picture);
  const valueOf = (tile: number) => stream.values[tile] ?? 0;
  const least = isEnum(stream) ? 0 : tiles.reduce((low, tile) => Math.min(low, valueOf(tile)), stream.min);
  const most = tiles.reduce((high, tile) => Math.max(high, valueOf(tile)), least);
  const width = isEnum(stream) ? 1 : Math.ceil((most - least + 1) / MOST_BINS);
  const bins = isEnum(stream)
    ? stream.enum_names.map((name, value): Bin => ({
        label: name,
        range: name,
        color: enumColor(stream, value),
        tiles: [],
      }))
    : Array.from({ length: Math.floor((most - least) / width) + 1 }, (_, index): Bin => {
        const start = least + index * width;
        return {
          label: roughCount(start),
          range: width === 1 ? count(start) : `${count(start)} to ${count(start + width - 1)}`,
          color: streamColor(stream),
          tiles: [],
        };
      });
  for (const tile of tiles) bins[Math.floor((valueOf(tile) - least) / width)]?.tiles.push(tile);
  return bins;
}

function Histogram(props: ViewProps) {
  return (
    <WithStream {...props} hint="How many tiles have each value. Click a bar to mark them.">
      {(picture, stream) => {
        const bins = binsOf(picture, stream);
        const tallest = Math.max(1, ...bins.map(({ tiles }) => tiles.length));
        return (
          <div class="histogram">
            {bins.map(({ label, range, color, tiles }) => (
              <button
                title={`${range}: ${counted(tiles.length, "tile")}`}
                onClick={() => setMarks(focusedSpace.value, tiles)}
              >
                <b>{tiles.length > 0 && count(tiles.length)}</b>
                <i style={{ height: `calc((100% - 38px) * ${tiles.length / tallest})`, background: color }} />
                <span>{label}</span>
              </button>
            ))}
          </div>
        );
      }}
    </WithStream>
  );
}

registerView({
  id: "histogram",
  workspace: "tiles",
  title: "Histogram",
  Component: Histogram,
  place: "bottom",
  order: 11,
});
