// The part of the URL after #, such as /object?id=17.
import { signal } from "@preact/signals";
import { withQuery, type Params } from "../api/backend";

export interface Route {
  view: string;
  params: Params;
}

function parse(): Route {
  const [view = "", query = ""] = location.hash.replace(/^#\/?/, "").split("?");
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** It changes when the user goes somewhere, and not when the page only notes its own state in the URL. */
export const route = signal(parse());
export const routeInUrl = parse;
addEventListener("hashchange", () => (route.value = parse()));

export function hrefTo(view: string, params: Params = {}): string {
  return `#/${withQuery(view, params)}`;
}

export function goTo(view: string, params?: Params): void {
  location.hash = hrefTo(view, params);
}

/** For what the page shows already. Only another view adds to the history. */
export function showInUrl(view: string, params: Params): void {
  const href = hrefTo(view, params);
  if (href === location.hash) return;
  try {
    const before = parse().view;
    history[before && before !== view ? "pushState" : "replaceState"](null, "", href);
  } catch {
    // A browser refuses when this comes too often.
  }
}
