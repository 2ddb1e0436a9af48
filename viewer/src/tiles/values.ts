// What a stream's numbers mean, as the GCspy protocol defines it.
import { count, percent } from "../format";
import { Control, isUsed, Presentation, type Picture, type Stream } from "./picture";

export const isEnum = (stream: Stream) => stream.presentation === Presentation.Enum;

/** Less the two that heaplapse adds only to scale the others. */
export const shownStreams = (picture: Picture) =>
  picture.streams.filter(({ name }) => !name.startsWith("Full shade for"));

/** From 0 at the stream's minimum to 1 at its maximum. A value out of range lies beyond. */
export function fractionsOf(picture: Picture, stream: Stream): (tile: number) => number {
  const { values, min, max } = stream;
  const maxima =
    stream.presentation === Presentation.PercentVar ? picture.streams[stream.max_stream]?.values : undefined;
  return (tile) => ((values[tile] ?? 0) - min) / Math.max(1, (maxima?.[tile] ?? max) - min);
}

export function valueText(picture: Picture, stream: Stream, tile: number): string {
  const value = stream.values[tile] ?? 0;
  if (isEnum(stream)) return stream.enum_names[value] ?? `unknown (${value})`;
  const scale = picture.streams[stream.max_stream];
  const hasPercent =
    stream.presentation === Presentation.Percent ||
    (stream.presentation === Presentation.PercentVar && scale && shownStreams(picture).includes(scale));
  // A prefix that ends with a colon only names the stream again.
  const text = `${stream.prefix.replace(/^.*:\s*$/, "")}${count(value)}${stream.suffix}`.trim();
  return hasPercent ? `${text} (${percent(fractionsOf(picture, stream)(tile), 1)})` : text;
}

export const tileName = (picture: Picture, tile: number) =>
  [`${picture.tile_title}${tile}`, picture.tile_names[tile]?.trim()].filter(Boolean).join(" · ");

/** Why it has no values, or "" if it has. */
export function vacancy(picture: Picture, tile: number): string {
  if (isUsed(picture, tile)) return "";
  return (picture.controls[tile] ?? 0) & Control.Unused ? picture.unused_label || "Unused" : "Background";
}

export function usedTiles(picture: Picture): number[] {
  return [...picture.controls.keys()].filter((tile) => isUsed(picture, tile));
}
