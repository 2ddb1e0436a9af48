import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { route, routeInUrl } from "../state/route";
import { titleOf, type WorkspaceName } from "./registry";
import { Workspace } from "./workspace";

const current = signal<Workspace | undefined>(undefined);

export function Dock({ name, layoutKey }: { name: WorkspaceName; layoutKey: string }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!host.current) return undefined;
    const workspace = new Workspace(host.current, name, layoutKey);
    current.value = workspace;
    const unsubscribe = route.subscribe(() => {
      const { view, params } = routeInUrl();
      queueMicrotask(() => workspace.open(view || "overview", params));
    });
    return () => {
      unsubscribe();
      if (current.peek() === workspace) current.value = undefined;
      workspace.dispose();
    };
  }, [name, layoutKey]);
  return <div class="dock" ref={host} />;
}

export function PanelMenu() {
  const workspace = current.value;
  const menu = useRef<HTMLDetailsElement>(null);
  if (!workspace) return null;
  const close = () => menu.current?.removeAttribute("open");
  return (
    <details class="menu" ref={menu} onMouseLeave={close} onKeyDown={(event) => event.key === "Escape" && close()}>
      <summary>Panels</summary>
      <div onClick={close}>
        {workspace
          .offered()
          .filter((view) => !view.isDetail)
          .flatMap((view) =>
            (view.variants?.() ?? [undefined]).map((params) => (
              <button onClick={() => workspace.open(view.id, params)}>
                {params && "New view of "}
                {titleOf(view, params ?? {})}
              </button>
            )),
          )}
        <hr />
        <button onClick={() => workspace.reset()}>Reset the layout</button>
      </div>
    </details>
  );
}
