// The kinds of view. Each file in views/ registers one, and the build takes in all of those files.
import type { FunctionComponent } from "preact";
import type { Params } from "../api/backend";
import type { Material } from "../state/session";

export type WorkspaceName = "heap" | "tiles";

export interface ViewProps {
  params: Params;
  setParams: (change: Params) => void;
}

export interface View {
  /** In the heap workspace, also the first word of its URL. */
  id: string;
  workspace: WorkspaceName;
  title: string | ((params: Params) => string);
  Component: FunctionComponent<ViewProps>;
  /** Where it opens, as a tab among the others there. */
  place: "main" | "side" | "side-bottom" | "bottom";
  order: number;
  /** It shows one thing that a link names, and is not remembered. */
  isDetail?: boolean;
  needsServer?: boolean;
  /** In the heap workspace: it is offered only if there is such a thing. Dumps, unless it says otherwise. */
  reads?: Material;
  /** For a view that may be open several times: the parameters of each that the menu offers. */
  variants?: () => Params[];
}

const views = new Map<string, View>();

export function registerView(view: View): void {
  views.set(view.id, view);
}

export const findView = (id: string) => views.get(id);

export function viewsOf(workspace: WorkspaceName): View[] {
  return [...views.values()].filter((view) => view.workspace === workspace).sort((a, b) => a.order - b.order);
}

export function titleOf(view: View, params: Params): string {
  return typeof view.title === "string" ? view.title : view.title(params);
}
