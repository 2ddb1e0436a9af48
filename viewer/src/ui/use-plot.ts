import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import type uPlot from "uplot";
import { theme } from "../state/settings";
import { useSize } from "./use-size";

/** Makes a plot again whenever its inputs change, though not under a drag: live data waits until that is over. */
export function usePlot(
  host: RefObject<HTMLElement | null>,
  make: (host: HTMLElement, width: number) => uPlot,
  inputs: unknown[],
): void {
  const { width } = useSize(host);
  const [frozen, setFrozen] = useState<unknown[]>();
  const wanted = [...inputs, width, theme.value];

  useEffect(() => {
    const element = host.current;
    const thaw = () => setTimeout(() => setFrozen(undefined));
    const freeze = () => {
      setFrozen(wanted);
      addEventListener("mouseup", thaw, { once: true });
    };
    element?.addEventListener("mousedown", freeze, true);
    return () => element?.removeEventListener("mousedown", freeze, true);
  }, frozen ?? wanted);

  useEffect(() => {
    const plot = host.current && width > 0 ? make(host.current, width) : undefined;
    return () => plot?.destroy();
  }, frozen ?? wanted);
}
