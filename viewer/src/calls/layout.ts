// Places labels so that those that call each other much are near, and none covers another.
import { forceLink, forceManyBody, forceSimulation, forceX, forceY, type SimulationNodeDatum } from "d3-force";

export interface Label extends SimulationNodeDatum {
  name: string;
  width: number;
  x: number;
  y: number;
}

export interface Bond {
  source: Label;
  target: Label;
  /** From 0 to 1. */
  weight: number;
}

export const LABEL_HEIGHT = 22;
const TICKS = 300;
const GAP = 5;

function separate(labels: Label[]): void {
  labels.forEach((one, index) => {
    for (const other of labels.slice(index + 1)) {
      const acrossBy = (one.width + other.width) / 2 + GAP - Math.abs(one.x - other.x);
      const downBy = LABEL_HEIGHT + GAP - Math.abs(one.y - other.y);
      if (acrossBy <= 0 || downBy <= 0) continue;
      const [axis, overlap] = acrossBy < downBy ? (["x", acrossBy] as const) : (["y", downBy] as const);
      const push = (one[axis] < other[axis] ? -overlap : overlap) / 2;
      one[axis] += push;
      other[axis] -= push;
    }
  });
}

/** Labels that already have a place start from it, so the picture moves little from dump to dump. */
export function arrange(labels: Label[], bonds: Bond[]): void {
  const pull = forceLink<Label, Bond>(bonds)
    .distance(({ weight }) => 230 - 160 * weight)
    .strength(({ weight }) => 0.01 + 0.5 * weight ** 3);
  forceSimulation(labels)
    .force("pull", pull)
    .force("repel", forceManyBody().strength(-520))
    .force("x", forceX().strength(0.035))
    .force("y", forceY().strength(0.11))
    .force("separate", () => separate(labels))
    .stop()
    .tick(TICKS);
  for (let round = 0; round < 30; round++) separate(labels);
}
