// Where tiles lie in a view of some width.
import { gapFor, paintTile, Surface, type Look } from "./paint";

const MARGIN = 8;

export class Grid {
  readonly pitch: number;
  readonly columns: number;
  readonly height: number;

  constructor(
    readonly tiles: number,
    readonly size: number,
    readonly width: number,
  ) {
    this.pitch = size + gapFor(size);
    this.columns = Math.max(1, Math.floor((width - 2 * MARGIN + gapFor(size)) / this.pitch));
    this.height = 2 * MARGIN + Math.ceil(tiles / this.columns) * this.pitch;
  }

  left = (tile: number) => MARGIN + (tile % this.columns) * this.pitch;
  top = (tile: number) => MARGIN + Math.floor(tile / this.columns) * this.pitch;

  tileAt(x: number, y: number): number | undefined {
    const column = Math.floor((x - MARGIN) / this.pitch);
    const tile = Math.floor((y - MARGIN) / this.pitch) * this.columns + column;
    return column >= 0 && column < this.columns && tile >= 0 && tile < this.tiles ? tile : undefined;
  }

  paint(look: Look, marks: ReadonlySet<number>, scrolled: number, height: number): Surface {
    const surface = new Surface(this.width, height, look.parts.Background);
    const first = Math.max(0, Math.floor((scrolled - MARGIN) / this.pitch)) * this.columns;
    const end = Math.min(this.tiles, Math.ceil((scrolled + height) / this.pitch) * this.columns);
    for (let tile = first; tile < end; tile++)
      paintTile(
        surface,
        look,
        tile,
        this.left(tile),
        this.top(tile) - scrolled,
        this.size,
        marks.size > 0 && marks.has(tile),
      );
    return surface;
  }
}
