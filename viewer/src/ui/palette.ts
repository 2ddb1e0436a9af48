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
export const rampColor = (fraction: number) => `hsl(${Math.round(215 - 200 * fraction)} 62% 52%)`;
