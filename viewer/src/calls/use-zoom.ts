import { useRef, useState } from "preact/hooks";

type Box = [left: number, top: number, width: number, height: number];

const MOST_SCALE = 8;

/** Zooms an SVG picture by the wheel or in steps, and pans it by a drag. */
export function useZoom([left, top, width, height]: Box) {
  const [{ scale, x, y }, setView] = useState({ scale: 1, x: 0, y: 0 });
  const isPanning = useRef(false);
  const zoom = (factor: number) => {
    const next = Math.min(MOST_SCALE, Math.max(1, scale * factor));
    setView(next === 1 ? { scale: 1, x: 0, y: 0 } : { scale: next, x, y });
  };
  const handlers = {
    viewBox: [
      left + x + (width - width / scale) / 2,
      top + y + (height - height / scale) / 2,
      width / scale,
      height / scale,
    ].join(" "),
    onWheel: (event: WheelEvent) => {
      event.preventDefault();
      zoom(2 ** (-Math.sign(event.deltaY) / 4));
    },
    onPointerDown: ({ target, currentTarget }: PointerEvent) => (isPanning.current = target === currentTarget),
    onPointerMove: ({ buttons, movementX, movementY, currentTarget }: PointerEvent) => {
      const pixels = (currentTarget as SVGSVGElement).getScreenCTM()?.a ?? 1;
      if (buttons && isPanning.current) setView({ scale, x: x - movementX / pixels, y: y - movementY / pixels });
    },
  };
  return { scale, zoom, handlers };
}
