// One space at one event. cli/view/picture.h gives the format.
import { backend } from "../state/session";

export const Presentation = { Plain: 0, Plus: 1, MaxVar: 2, Percent: 3, PercentVar: 4, Enum: 5 };
export const Control = { Used: 1, Background: 2, Unused: 4, Separator: 8, Link: 16 };

export interface Stream {
  name: string;
  prefix: string;
  suffix: string;
  min: number;
  max: number;
  zero: number;
  presentation: number;
  outlines_zero: boolean;
  max_stream: number;
  color: number;
  enum_names: string[];
  summary: number[];
  values: Int32Array;
}

export interface Picture {
  name: string;
  driver: string;
  tile_title: string;
  tile_info: string;
  unused_label: string;
  info: string;
  streams: Stream[];
  tile_names: string[];
  controls: Uint8Array;
}

const MOST_KEPT_BYTES = 200 << 20;

const kept = new Map<number, { picture: Promise<Picture>; bytes: number }>();

function decode(bytes: ArrayBuffer): Picture {
  const length = new DataView(bytes).getUint32(0, true);
  const picture = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length))) as Picture;
  const tiles = picture.tile_names.length;
  let offset = 4 + Math.ceil(length / 4) * 4;
  for (const stream of picture.streams) {
    stream.values = new Int32Array(bytes, offset, tiles);
    offset += 4 * tiles;
  }
  picture.controls = new Uint8Array(bytes, offset, tiles);
  for (const stream of picture.streams.filter(({ presentation }) => presentation === Presentation.MaxVar))
    stream.max = stream.values.reduce(
      (most, value, tile) => (isUsed(picture, tile) && value > most ? value : most),
      stream.min + 1,
    );
  return picture;
}

function forgetOldest(): void {
  let bytes = [...kept.values()].reduce((sum, each) => sum + each.bytes, 0);
  for (const [number, each] of kept) {
    if (bytes <= MOST_KEPT_BYTES) return;
    bytes -= each.bytes;
    kept.delete(number);
  }
}

async function download(number: number): Promise<Picture> {
  const packed = await backend.deflatedPicture(number);
  const bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  const entry = kept.get(number);
  if (entry) entry.bytes = bytes.byteLength;
  forgetOldest();
  return decode(bytes);
}

export function loadPicture(number: number): Promise<Picture> {
  const entry = kept.get(number) ?? { picture: download(number), bytes: 0 };
  kept.delete(number);
  kept.set(number, entry);
  entry.picture.catch(() => kept.delete(number));
  return entry.picture;
}

export const forgetPictures = () => kept.clear();

export const isUsed = (picture: Picture, tile: number) => ((picture.controls[tile] ?? 0) & Control.Used) !== 0;
