// heaplapse's own spaces gain classes and join ranges of ids as they go, so their tiles shift from dump to dump.
import { Control, type Picture } from "./picture";
import { isEnum } from "./values";

type Placer = (name: string) => number | undefined;

/** Classes of one name take its places in turn. */
function byName(layout: Picture): Placer {
  const keyOf = (name: string) => name.replace(/^ \d+ smaller classes$/, "");
  const places = new Map<string, number[]>();
  layout.tile_names.forEach((name, tile) => places.set(keyOf(name), [...(places.get(keyOf(name)) ?? []), tile]));
  return (name) => places.get(keyOf(name))?.shift();
}

/** The names must come in order. A later picture's ranges are the same or wider. */
function byIds(layout: Picture): Placer {
  const lastId = (name = "") => Number(/-(\d+)$/.exec(name)?.[1]);
  let tile = 0;
  return (name) => {
    while (lastId(layout.tile_names[tile]) < lastId(name)) tile++;
    return tile < layout.tile_names.length ? tile : undefined;
  };
}

const PLACERS: Partial<Record<string, (layout: Picture) => Placer>> = { "by name": byName, "birth order": byIds };

/** A tile that the layout lacks comes after its own. Any other server's picture stays as it is. */
export function aligned(picture: Picture, layout: Picture): Picture {
  const placer = PLACERS[picture.driver];
  if (!placer || picture === layout || !picture.streams.some(({ name }) => name.startsWith("Full shade")))
    return picture;
  const place = placer(layout);
  const names = [...layout.tile_names];
  const places = picture.tile_names.map((name, tile) =>
    (picture.controls[tile] ?? 0) & Control.Used ? (place(name) ?? names.push(name) - 1) : -1,
  );
  const controls = Uint8Array.from(
    names,
    (_, tile) => Control.Unused | ((layout.controls[tile] ?? 0) & Control.Separator),
  );
  for (const tile of places) if (tile >= 0) controls[tile] = Control.Used | ((controls[tile] ?? 0) & Control.Separator);
  const streams = picture.streams.map((stream) => {
    const values = new Int32Array(names.length);
    places.forEach((to, from) => {
      if (to >= 0)
        values[to] = Math.min(2 ** 31 - 1, (stream.values[from] ?? 0) + (isEnum(stream) ? 0 : (values[to] ?? 0)));
    });
    return { ...stream, values };
  });
  return { ...picture, tile_names: names, controls, streams, unused_label: "None yet" };
}
