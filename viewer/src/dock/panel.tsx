// What dockview needs to show a view, and the buttons of a group of them.
import { signal } from "@preact/signals";
import type {
  DockviewApi,
  DockviewGroupPanel,
  GroupPanelPartInitParameters,
  IContentRenderer,
  IHeaderActionsRenderer,
} from "dockview";
import { render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { messageOf, type Params } from "../api/backend";
import { IconButton } from "../ui/controls";
import { Notice } from "../ui/notice";
import { titleOf, type View } from "./registry";

export class Panel implements IContentRenderer {
  readonly element = document.createElement("section");
  readonly params = signal<Params>({});
  /** A tab that is hidden starts no analysis and draws nothing. */
  private readonly isVisible = signal(false);
  private setTitle: (title: string) => void = () => {};

  constructor(
    readonly view: View,
    private readonly onChange: (panel: Panel) => void,
  ) {
    this.element.className = "panel";
    this.element.dataset.view = view.id;
  }

  init({ api, params }: GroupPanelPartInitParameters): void {
    this.setTitle = (title) => api.setTitle(title);
    this.params.value = params;
    this.isVisible.value = api.isVisible;
    api.onDidVisibilityChange(({ isVisible }) => (this.isVisible.value = isVisible));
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
      return this.isVisible.value ? <this.view.Component params={this.params.value} setParams={setParams} /> : null;
    };
    render(<Content />, this.element);
  }

  show(params: Params): void {
    this.params.value = params;
    this.setTitle(titleOf(this.view, params));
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
