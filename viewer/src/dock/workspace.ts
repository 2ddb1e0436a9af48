// A docking area, with a layout that is remembered.
import { createDockview, themeLight, type AddPanelPositionOptions, type DockviewApi } from "dockview";
import type { Params } from "../api/backend";
import { showInUrl } from "../state/route";
import { backend, materials } from "../state/session";
import { changeSettings, settings } from "../state/settings";
import { GroupButtons, Panel, Tab } from "./panel";
import { findView, titleOf, viewsOf, type View, type WorkspaceName } from "./registry";

const SIDE_WIDTH = 380;
const BOTTOM_HEIGHT = 250;

const emptyHint = () =>
  Object.assign(document.createElement("p"), {
    className: "hint",
    textContent: "Every panel is closed. Open one from Panels, above.",
  });

/** By view. They outlast the workspace, which is closed while the other one is shown. */
const lastParams = new Map<string, Params>();

export class Workspace {
  /** From the first view that is opened until the end. Before that, the URL still says where the user wants to be. */
  private ownsUrl = false;
  private isDisposed = false;

  private readonly dock: DockviewApi;
  private readonly panels = new Map<string, Panel>();

  constructor(
    host: HTMLElement,
    private readonly name: WorkspaceName,
    subject: string,
  ) {
    // A layout that was saved before a view existed would hide that view.
    const views = this.offered().map(({ id }) => id);
    const layoutKey = `${subject}: ${views.join()}`;
    this.dock = createDockview(host, {
      theme: { ...themeLight, className: `${themeLight.className} docking`, colorScheme: undefined },
      floatingGroupBounds: "boundedWithinViewport",
      createWatermarkComponent: () => ({ element: emptyHint(), init: () => {} }),
      defaultTabComponent: "tab",
      createTabComponent: () => new Tab(),
      createRightHeaderActionComponent: (group) => new GroupButtons(group),
      createComponent: ({ id, name: kind }) => {
        const view = this.offered().find((each) => each.id === kind);
        if (!view) throw new Error(`no view is called ${kind}`);
        const panel = new Panel(view, () => this.showActiveInUrl());
        this.panels.set(id, panel);
        return panel;
      },
    });
    this.dock.layout(host.clientWidth, host.clientHeight);
    if (!this.restore(layoutKey)) this.reset();
    this.dock.onDidActivePanelChange(() => this.showActiveInUrl());
    this.dock.onDidLayoutChange(
      () => void (this.isDisposed || changeSettings({ layouts: { [layoutKey]: this.dock.toJSON() } })),
    );
  }

  offered(): View[] {
    const hasSubject = (view: View) => this.name !== "heap" || materials.peek().includes(view.reads ?? "dumps");
    return viewsOf(this.name).filter((view) => hasSubject(view) && !(view.needsServer && backend.isReport));
  }

  private restore(layoutKey: string): boolean {
    const layout = settings.peek().layouts?.[layoutKey];
    if (!layout) return false;
    try {
      this.dock.fromJSON(layout);
    } catch {
      return false;
    }
    for (const { id, api } of this.dock.panels) {
      const panel = this.panels.get(id);
      if (panel?.view.isDetail) api.close();
      // What was chosen in it on an earlier visit may not fit this recording.
      else if (!panel?.view.variants) panel?.show(lastParams.get(id) ?? {});
    }
    return this.dock.panels.length > 0;
  }

  reset(): void {
    this.dock.clear();
    for (const view of this.offered().filter((each) => !each.isDetail)) {
      for (const params of view.variants?.() ?? [lastParams.get(view.id) ?? {}]) this.add(view, params, true);
    }
    this.groupAt("side")?.api.setSize({ width: SIDE_WIDTH });
    this.groupAt("bottom")?.api.setSize({ height: BOTTOM_HEIGHT });
    this.dock.panels[0]?.api.setActive();
  }

  private groupAt(place: View["place"]) {
    return this.dock.panels.findLast(
      (panel) => panel.api.location.type === "grid" && this.panels.get(panel.id)?.view.place === place,
    )?.group;
  }

  private positionFor(view: View): AddPanelPositionOptions | undefined {
    const neighbours = this.groupAt(view.place);
    if (neighbours) return { referenceGroup: neighbours, direction: view.variants ? "right" : "within" };
    const side = this.groupAt("side");
    if (view.place === "side-bottom" && side) return { referenceGroup: side, direction: "below" };
    const sideBottom = this.groupAt("side-bottom");
    if (view.place === "side" && sideBottom) return { referenceGroup: sideBottom, direction: "above" };
    if (this.dock.panels.length === 0) return undefined;
    return { direction: view.place === "main" ? "left" : view.place === "bottom" ? "below" : "right" };
  }

  private add(view: View, params: Params, staysBehind: boolean): void {
    let id = view.id;
    for (let number = 2; this.dock.getPanel(id); number++) id = `${view.id}-${number}`;
    const position = this.positionFor(view);
    const inactive = staysBehind && position?.direction === "within";
    this.dock.addPanel({
      id,
      component: view.id,
      title: titleOf(view, params),
      params,
      position,
      inactive,
    });
    if (position && !("referenceGroup" in position) && view.place !== "main")
      this.groupAt(view.place)?.api.setSize(
        view.place === "bottom" ? { height: BOTTOM_HEIGHT } : { width: SIDE_WIDTH },
      );
  }

  /** Brings it to the front, with these parameters if any are given. */
  open(viewId: string, params?: Params): void {
    const view = findView(viewId);
    this.ownsUrl = !this.isDisposed;
    if (this.isDisposed || !view || !this.offered().includes(view)) return;
    const existing = view.variants ? undefined : this.dock.getPanel(view.id);
    if (!existing) this.add(view, params ?? {}, false);
    if (existing && params) this.panels.get(view.id)?.show(params);
    existing?.api.setActive();
    this.showActiveInUrl();
  }

  private showActiveInUrl(): void {
    const panel = this.panels.get(this.dock.activePanel?.id ?? "");
    if (panel && this.name === "heap" && this.ownsUrl) showInUrl(panel.view.id, panel.params.peek());
  }

  dispose(): void {
    this.isDisposed = true;
    this.ownsUrl = false;
    for (const { view, params } of this.panels.values()) lastParams.set(view.id, params.peek());
    this.dock.dispose();
  }
}
