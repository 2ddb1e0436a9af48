import { changeSettings, customColors, theme } from "../state/settings";
import { categoryColor, NEUTRAL } from "../ui/palette";
import type { Stream } from "./picture";

/** Each with its colour in the light theme and in the dark. */
export const PARTS = {
  Background: ["#ffffff", "#171b22"],
  "Empty tile": ["#e9edf3", "#262c37"],
  "Unused tile": ["#aab3c0", "#586274"],
  Separator: ["#1c2430", "#e8ecf2"],
  Link: ["#5a6678", "#aab3c0"],
  "Out of range": ["#111111", "#ffffff"],
  Mark: ["#c218c9", "#ff7bf5"],
  Pattern: ["#111111", "#ffffff"],
} as const;

export type Part = keyof typeof PARTS;

/** GCspy's pure colours are hard to read on either ground. */
const SOFTENED: Record<number, string> = {
  0xff0000: "#d9546a",
  0x00ff00: "#2aa785",
  0x0000ff: "#3d7fd9",
  0x00ffff: "#3fb2d4",
  0xff00ff: "#8f6bd6",
  0xffff00: "#d4b021",
  0xffc800: "#ee8a2e",
  0xffafaf: "#cf6cb4",
  0xffffff: NEUTRAL,
  0x000000: NEUTRAL,
};

export const partKey = (part: Part) => `${theme.value}: ${part}`;
export const streamKey = (stream: Stream) => `stream: ${stream.name}`;
export const enumKey = (stream: Stream, value: number) => `${streamKey(stream)}: ${value}`;

export const partColor = (part: Part) =>
  customColors.value?.[partKey(part)] ?? PARTS[part][theme.value === "dark" ? 1 : 0];

export function streamColor(stream: Stream): string {
  return (
    customColors.value?.[streamKey(stream)] ??
    SOFTENED[stream.color] ??
    `#${stream.color.toString(16).padStart(6, "0")}`
  );
}

/** Past ten values the colours come again, so a pattern tells them apart better. */
export function enumColor(stream: Stream, value: number): string {
  return customColors.value?.[enumKey(stream, value)] ?? (value === 0 ? NEUTRAL : categoryColor(value - 1));
}

export const setColor = (key: string, color: string) => changeSettings({ colors: { [key]: color } });
export const resetColors = () =>
  changeSettings({ colors: Object.fromEntries(Object.keys(customColors.value ?? {}).map((key) => [key, undefined])) });
