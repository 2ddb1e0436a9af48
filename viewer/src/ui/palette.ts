/** Told apart on a light ground and on a dark one. */
const CATEGORIES = [
  "#3d7fd9",
  "#ee8a2e",
  "#2aa785",
  "#d9546a",
  "#8f6bd6",
  "#d4b021",
  "#3fb2d4",
  "#cf6cb4",
  "#7ba838",
  "#a9784f",
];

export const NEUTRAL = "#9aa5b4";
export const [BLUE = "", ORANGE = "", GREEN = "", RED = "", PURPLE = ""] = CATEGORIES;

export const categoryColor = (index: number) => CATEGORIES[index % CATEGORIES.length] ?? NEUTRAL;

/** From cool at 0 to warm at 1. */
export const rampColor = (fraction: number, lightness = 52) =>
  `hsl(${Math.round(215 - 200 * fraction)} 62% ${lightness}%)`;

/** Grey for what is older than the first dump, and ever warmer after that. */
export const birthColor = (band: number, bands: number) =>
  band === 0 ? NEUTRAL : rampColor((band - 1) / Math.max(1, bands - 2));
