// Draws tiles straight into pixels, which is many times faster than a canvas call for each.
import type { Params } from "../api/backend";
import { enumColor, partColor, PARTS, streamColor, type Part } from "./colors";
import { Control, type Picture, type Stream } from "./picture";
import { fractionsOf, isEnum } from "./values";

export class Surface {
  readonly image: ImageData;
  readonly pixels: Uint32Array;

  constructor(
    readonly width: number,
    readonly height: number,
    background: number,
  ) {
    this.image = new ImageData(Math.max(1, width), Math.max(1, height));
    this.pixels = new Uint32Array(this.image.data.buffer).fill(background);
  }

  fill(x: number, y: number, width: number, height: number, pixel: number): void {
    const [left, right] = [Math.max(0, x), Math.min(this.width, x + width)];
    for (let row = Math.max(0, y), end = Math.min(this.height, y + height); row < end; row++) {
      for (let at = row * this.width + left, stop = row * this.width + right; at < stop; at++) this.pixels[at] = pixel;
    }
  }

  outline(x: number, y: number, width: number, height: number, pixel: number): void {
    this.fill(x, y, width, 1, pixel);
    this.fill(x, y + height - 1, width, 1, pixel);
    this.fill(x, y, 1, height, pixel);
    this.fill(x + width - 1, y, 1, height, pixel);
  }

  dot(x: number, y: number, width: number, height: number, pixel: number, isSet: Pattern): void {
    for (let down = 0; down < height; down++) {
      for (let across = 0; across < width; across++)
        if (isSet(across, down)) this.fill(x + across, y + down, 1, 1, pixel);
    }
  }

  showOn(canvas: HTMLCanvasElement | null): void {
    if (!canvas) return;
    if (canvas.width !== this.image.width) canvas.width = this.image.width;
    if (canvas.height !== this.image.height) canvas.height = this.image.height;
    canvas.getContext("2d")?.putImageData(this.image, 0, 0);
  }
}

type Pattern = (x: number, y: number) => boolean;

const PATTERNS: Pattern[] = [
  () => false,
  () => true,
  (_, y) => y % 4 < 2,
  (x) => x % 4 < 2,
  (x, y) => (x + y) % 4 < 2,
  (x, y) => ((x >> 1) + (y >> 1)) % 2 === 0,
  (x, y) => x % 4 === 1 && y % 4 === 1,
  (x, y) => x % 4 === 1 || y % 4 === 1,
  (x, y) => (x + 3 * y) % 4 === 0,
  (x, y) => x % 4 !== 1 || y % 4 !== 1,
  (_, y) => y % 4 === 1,
];
const SHADES = 64;

/** One stream's part of a tile. */
interface Band {
  stream: Stream;
  fractionOf: (tile: number) => number;
  /** For an enumeration, a colour for each value. */
  shades: number[];
}

export interface Look {
  controls: Uint8Array;
  bands: Band[];
  hasBars: boolean;
  enums: string;
  parts: Record<Part, number>;
}

function pixelOf(color: string, over = "#000000", opacity = 1): number {
  const channel = (at: number) =>
    Math.round(opacity * parseInt(color.slice(at, at + 2), 16) + (1 - opacity) * parseInt(over.slice(at, at + 2), 16));
  return (0xff000000 | (channel(5) << 16) | (channel(3) << 8) | channel(1)) >>> 0;
}

/** The parameters are a space view's. */
export function lookOf(picture: Picture, streams: Stream[], { values, enums = "colors" }: Params): Look {
  const bands = streams.map((stream) => ({
    stream,
    fractionOf: fractionsOf(picture, stream),
    shades: isEnum(stream)
      ? stream.enum_names.map((_, value) => pixelOf(enumColor(stream, value)))
      : Array.from({ length: SHADES + 1 }, (_, shade) =>
          pixelOf(streamColor(stream), partColor("Empty tile"), shade / SHADES),
        ),
  }));
  const parts = Object.fromEntries(
    Object.keys(PARTS).map((part) => [part, pixelOf(partColor(part as Part))]),
  ) as Look["parts"];
  return { controls: picture.controls, bands, hasBars: values === "bars", enums, parts };
}

export const gapFor = (size: number) => (size >= 12 ? 3 : size >= 8 ? 2 : size >= 4 ? 1 : 0);

/** The one colour that stands for a tile. */
export function plainPixel({ bands: [band], controls, parts }: Look, tile: number): number {
  const control = controls[tile] ?? 0;
  if (!band || !(control & Control.Used)) return control & Control.Unused ? parts["Unused tile"] : parts.Background;
  const shade = isEnum(band.stream)
    ? (band.stream.values[tile] ?? 0)
    : Math.ceil(SHADES * Math.min(1, Math.max(0, band.fractionOf(tile))));
  return band.shades[shade] ?? parts["Out of range"];
}

function paintValue(
  surface: Surface,
  look: Look,
  band: Band,
  tile: number,
  x: number,
  y: number,
  width: number,
  size: number,
): void {
  const { stream, shades } = band;
  const { parts } = look;
  const fraction = band.fractionOf(tile);
  const part = Math.min(1, Math.max(0, fraction));
  if (stream.outlines_zero && stream.values[tile] === stream.zero && size >= 4) {
    surface.outline(x, y, width, size, parts["Empty tile"]);
  } else if (look.hasBars) {
    const height = Math.ceil(part * size);
    surface.fill(x, y, width, size - height, parts["Empty tile"]);
    surface.fill(x, y + size - height, width, height, shades[SHADES] ?? 0);
  } else {
    surface.fill(x, y, width, size, shades[Math.ceil(part * SHADES)] ?? 0);
  }
  if (fraction === part) return;
  const corner = Math.max(1, Math.min(width, size >> 1));
  surface.dot(x, fraction > 1 ? y : y + size - corner, corner, corner, parts["Out of range"], (across, down) =>
    fraction > 1 ? across + down < corner : across <= down,
  );
}

function paintEnum(
  surface: Surface,
  look: Look,
  band: Band,
  tile: number,
  x: number,
  y: number,
  width: number,
  size: number,
): void {
  const value = band.stream.values[tile] ?? 0;
  const color = band.shades[value];
  if (color === undefined || look.enums === "colors")
    return surface.fill(x, y, width, size, color ?? look.parts["Out of range"]);
  surface.fill(x, y, width, size, look.parts["Empty tile"]);
  surface.dot(
    x,
    y,
    width,
    size,
    look.enums === "monochrome" ? look.parts.Pattern : color,
    PATTERNS[value % PATTERNS.length] ?? (() => false),
  );
}

export function paintTile(
  surface: Surface,
  look: Look,
  tile: number,
  x: number,
  y: number,
  size: number,
  isMarked = false,
): void {
  const { bands, parts } = look;
  const control = look.controls[tile] ?? 0;
  if (control & Control.Used) {
    for (let i = 0, left = 0, band; (band = bands[i]); i++) {
      const right = Math.round((size * (i + 1)) / bands.length);
      (isEnum(band.stream) ? paintEnum : paintValue)(surface, look, band, tile, x + left, y, right - left, size);
      left = right;
    }
  } else if (control & Control.Unused) {
    surface.dot(
      x,
      y,
      size,
      size,
      parts["Unused tile"],
      (across, down) => across === down || across + down === size - 1,
    );
  }
  const gap = gapFor(size);
  if (control & Control.Link)
    surface.fill(x + size - (gap ? 0 : 1), y + (size >> 1) - (size >> 3), gap || 1, (size >> 2) | 1, parts.Link);
  if (control & Control.Separator)
    surface.fill(x - gap, y - (gap >> 1), Math.max(1, gap - 1), size + gap, parts.Separator);
  for (let inset = 0; isMarked && inset < (size >= 12 ? 2 : 1); inset++)
    surface.outline(x + inset, y + inset, size - 2 * inset, size - 2 * inset, parts.Mark);
}
