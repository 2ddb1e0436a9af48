// A space's tiles: scrolling, pointing, marking and the keyboard.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSize } from "../ui/use-size";
import { focusedTile, marksOf, setMarks, tilesBetween, toggleMark } from "./focus";
import { Grid } from "./grid";
import { Magnifier, type Pointing } from "./magnifier";
import type { Look } from "./paint";
import type { Picture } from "./picture";

interface TileFieldProps {
  space: number;
  picture: Picture;
  look: Look;
  size: number;
  magnifies: boolean;
}

function keyStep(key: string, grid: Grid, rowsInSight: number): number | undefined {
  const page = grid.columns * rowsInSight;
  return {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -grid.columns,
    ArrowDown: grid.columns,
    PageUp: -page,
    PageDown: page,
    Home: -grid.tiles,
    End: grid.tiles,
  }[key];
}

export function TileField({ space, picture, look, size, magnifies }: TileFieldProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const drag = useRef<{ from: number; marks: ReadonlySet<number>; hasMoved: boolean }>(undefined);
  const { width, height } = useSize(scroller);
  const [scrolled, setScrolled] = useState(0);
  const [pointing, setPointing] = useState<Pointing>();
  const grid = useMemo(() => new Grid(picture.controls.length, size, width), [picture.controls.length, size, width]);
  const marks = marksOf(space);
  const focus = focusedTile.value;
  const focused = focus?.space === space && focus.tile < grid.tiles ? focus.tile : undefined;

  useLayoutEffect(() => {
    grid.paint(look, marks, scrolled, height).showOn(canvas.current);
  }, [grid, look, marks, scrolled, height]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || focused === undefined || height === 0 || drag.current) return;
    element.scrollTop = Math.min(
      Math.max(element.scrollTop, grid.top(focused) + 2 * grid.pitch - height),
      grid.top(focused) - grid.pitch,
    );
  }, [focused]);

  const tileUnder = ({ clientX, clientY }: PointerEvent) => {
    const corner = canvas.current?.getBoundingClientRect();
    return corner && grid.tileAt(clientX - corner.left, clientY - corner.top + scrolled);
  };
  const onPointerDown = (event: PointerEvent) => {
    const tile = tileUnder(event);
    if (tile === undefined || event.button !== 0) return;
    if (event.shiftKey && focused !== undefined) setMarks(space, [...marks, ...tilesBetween(focused, tile)]);
    else if (event.ctrlKey || event.metaKey) toggleMark(space, tile);
    focusedTile.value = { space, tile };
    drag.current = { from: tile, marks: marksOf(space), hasMoved: false };
    canvas.current?.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent) => {
    const tile = tileUnder(event);
    setPointing(tile === undefined ? undefined : { tile, x: event.clientX, y: event.clientY });
    if (tile === undefined || !drag.current || (tile === drag.current.from && !drag.current.hasMoved)) return;
    drag.current.hasMoved = true;
    setMarks(space, [...drag.current.marks, ...tilesBetween(drag.current.from, tile)]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const distance = keyStep(event.key, grid, Math.max(1, Math.floor(height / grid.pitch)));
    if (distance !== undefined) {
      const tile =
        focused === undefined && Math.abs(distance) < grid.tiles
          ? 0
          : Math.min(grid.tiles - 1, Math.max(0, (focused ?? 0) + distance));
      if (event.shiftKey) setMarks(space, [...marks, ...tilesBetween(focused ?? tile, tile)]);
      focusedTile.value = { space, tile };
    } else if (event.key === " " && focused !== undefined) {
      toggleMark(space, focused);
    } else if (event.key === "Escape") {
      setMarks(space, []);
    } else {
      return;
    }
    event.preventDefault();
  };

  return (
    <div
      class="tiles"
      ref={scroller}
      tabIndex={0}
      role="application"
      aria-label={`Tiles of ${picture.name}`}
      onKeyDown={onKeyDown}
      onScroll={(event) => setScrolled(Math.round(event.currentTarget.scrollTop))}
    >
      <div style={{ height: `${Math.max(grid.height, height)}px` }}>
        <canvas
          ref={canvas}
          onPointerDown={onPointerDown}
          onPointerMove={onPointerMove}
          onPointerLeave={() => setPointing(undefined)}
          onLostPointerCapture={() => (drag.current = undefined)}
          onDblClick={() => focused !== undefined && toggleMark(space, focused)}
        />
        {focused !== undefined && (
          <div
            class="cursor"
            style={{
              left: `${grid.left(focused)}px`,
              top: `${grid.top(focused)}px`,
              width: `${size}px`,
              height: `${size}px`,
            }}
          />
        )}
      </div>
      {magnifies && pointing && pointing.tile < grid.tiles && (
        <Magnifier picture={picture} look={look} grid={grid} marks={marks} pointing={pointing} />
      )}
    </div>
  );
}
