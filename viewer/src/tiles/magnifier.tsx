import { useLayoutEffect, useRef } from "preact/hooks";
import type { Grid } from "./grid";
import { gapFor, paintTile, Surface, type Look } from "./paint";
import type { Picture } from "./picture";
import { tileName, vacancy, valueText } from "./values";

export interface Pointing {
  tile: number;
  /** In the window. */
  x: number;
  y: number;
}

const SIZE = 30;
const PITCH = SIZE + gapFor(SIZE);
const [COLUMNS, ROWS] = [7, 3];
const DISTANCE = 24;

interface MagnifierProps {
  picture: Picture;
  look: Look;
  grid: Grid;
  marks: ReadonlySet<number>;
  pointing: Pointing;
}

/** It keeps beside the pointer, and changes sides at the window's edges. */
export function Magnifier({ picture, look, grid, marks, pointing: { tile, x, y } }: MagnifierProps) {
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const surface = new Surface(COLUMNS * PITCH + 3, ROWS * PITCH + 3, look.parts.Background);
    for (let row = 0; row < ROWS; row++) {
      for (let column = 0; column < COLUMNS; column++) {
        const across = (tile % grid.columns) + column - (COLUMNS >> 1);
        const each = tile + (row - (ROWS >> 1)) * grid.columns + column - (COLUMNS >> 1);
        if (across >= 0 && across < grid.columns && each >= 0 && each < grid.tiles)
          paintTile(surface, look, each, 3 + column * PITCH, 3 + row * PITCH, SIZE, marks.has(each));
      }
    }
    surface.outline(1 + (COLUMNS >> 1) * PITCH, 1 + (ROWS >> 1) * PITCH, SIZE + 4, SIZE + 4, look.parts.Separator);
    surface.showOn(canvas.current);
    if (!box.current) return;
    // The top layer is not clipped by the panel.
    box.current.togglePopover(true);
    const { offsetWidth: width, offsetHeight: height, style } = box.current;
    style.left = `${x + DISTANCE + width > innerWidth ? x - DISTANCE - width : x + DISTANCE}px`;
    style.top = `${y + DISTANCE + height > innerHeight ? y - DISTANCE - height : y + DISTANCE}px`;
  });
  return (
    <div class="magnifier" popover="manual" ref={box}>
      <canvas ref={canvas} />
      <strong>{tileName(picture, tile)}</strong>
      {vacancy(picture, tile) ||
        look.bands.map(({ stream }) => (
          <div>
            <span class="faint">{stream.name}</span> {valueText(picture, stream, tile)}
          </div>
        ))}
    </div>
  );
}
