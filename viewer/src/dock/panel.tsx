// What dockview needs to show a view, and the buttons of a group of them.
import { signal } from "@preact/signals";
import type {
  DockviewApi,
  DockviewGroupPanel,
  GroupPanelPartInitParameters,
  IContentRenderer,
  IHeaderActionsRenderer,
  ITabRenderer,
  TabPartInitParameters,
} from "dockview";
import { render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Params } from "../api/backend";
import { messageOf } from "../api/failure";
import { Visibility } from "../state/use-analysis";
import { IconButton } from "../ui/controls";
import { Notice } from "../ui/notice";
import { titleOf, type View } from "./registry";

export class Panel implements IContentRenderer {
  readonly element = document.createElement("section");
  readonly params = signal<Params>({});
  private readonly isVisible = signal(false);
  private hasBeenSeen = false;
  /** A hidden tab leaves the document, and the browser forgets these. */
  private readonly scrolled = new Map<Element, number>();
  private setTitle: (title: string) => void = () => {};

  constructor(
    readonly view: View,
    private readonly onChange: (panel: Panel) => void,
  ) {
    this.element.className = "panel";
    this.element.dataset.view = view.id;
    this.element.addEventListener(
      "scroll",
      ({ target }) => target instanceof Element && this.scrolled.set(target, target.scrollTop),
      true,
    );
  }

  init({ api, params }: GroupPanelPartInitParameters): void {
    this.setTitle = (title) => api.setTitle(title);
    this.params.value = params;
    // Each panel is visible while it is added, and would ask its questions before the next one covers it.
    queueMicrotask(() => (this.isVisible.value = api.isVisible));
    api.onDidVisibilityChange(({ isVisible }) => {
      this.isVisible.value = isVisible;
      if (isVisible) queueMicrotask(() => this.scrollBack());
    });
    const setParams = (change: Params) => {
      this.show({ ...this.params.peek(), ...change });
      if (this.view.variants) api.updateParameters(change);
      this.onChange(this);
    };
    const Content = () => {
      const [error] = useErrorBoundary() as [unknown, unknown];
      if (error)
        return (
          <Notice tone="bad" title="This view has failed">
            {messageOf(error)}
          </Notice>
        );
      // Behind another tab, a view of the heap keeps what was opened in it. Tiles would be drawn for nothing.
      this.hasBeenSeen = this.isVisible.value || (this.hasBeenSeen && this.view.workspace === "heap");
      return this.hasBeenSeen ? (
        <Visibility.Provider value={this.isVisible}>
          <this.view.Component params={this.params.value} setParams={setParams} />
        </Visibility.Provider>
      ) : null;
    };
    render(<Content />, this.element);
  }

  private scrollBack(): void {
    for (const [scroller, top] of this.scrolled) {
      if (this.element.contains(scroller)) scroller.scrollTop = top;
      else this.scrolled.delete(scroller);
    }
  }

  show(params: Params): void {
    if (this.view.isDetail && JSON.stringify(params) !== JSON.stringify(this.params.peek())) this.scrolled.clear();
    this.params.value = params;
    this.setTitle(titleOf(this.view, params));
  }

  dispose(): void {
    render(null, this.element);
  }
}

/** Dockview's own has a button inside the tab, which a screen reader cannot reach. Delete closes it from the keyboard. */
export class Tab implements ITabRenderer {
  readonly element = Object.assign(document.createElement("div"), { className: "dv-default-tab" });

  init({ api }: TabPartInitParameters): void {
    const close = (event: Event) => {
      event.stopPropagation();
      api.close();
    };
    const draw = () =>
      render(
        <>
          <div class="dv-default-tab-content">{api.title}</div>
          <div
            class="dv-default-tab-action"
            aria-hidden="true"
            onPointerDown={(event) => event.preventDefault()}
            onClick={close}
          >
            ✕
          </div>
        </>,
        this.element,
      );
    api.onDidTitleChange(draw);
    draw();
  }

  dispose(): void {
    render(null, this.element);
  }
}

export class GroupButtons implements IHeaderActionsRenderer {
  readonly element = document.createElement("div");

  constructor(private readonly group: DockviewGroupPanel) {
    this.element.className = "group-buttons";
  }

  init({ containerApi }: { containerApi: DockviewApi }): void {
    const { api } = this.group;
    const float = () => {
      if (this.group.activePanel)
        containerApi.addFloatingGroup(this.group.activePanel, { x: 120, y: 80, width: 560, height: 380 });
    };
    const draw = () =>
      render(
        api.location.type === "grid" ? (
          <>
            <IconButton icon="float" label="Float" onClick={float} />
            <IconButton
              icon="maximise"
              label="Maximise or restore"
              onClick={() => (api.isMaximized() ? api.exitMaximized() : api.maximize())}
            />
          </>
        ) : (
          <IconButton icon="dock" label="Dock" onClick={() => api.moveTo({ position: "right" })} />
        ),
        this.element,
      );
    api.onDidLocationChange(draw);
    draw();
  }

  dispose(): void {
    render(null, this.element);
  }
}
