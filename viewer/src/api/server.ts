import { withQuery, type Asking, type Backend, type Progress, type Question, type State } from "./backend";
import { Failure } from "./failure";
import type { Answers, Arguments, ErrorCode } from "./questions";

const STILL_WORKING = 202;

async function ask(path: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Failure("unreachable", "the viewer's server does not answer");
  });
  if (response.ok) return response;
  if (response.headers.get("Content-Type") !== "application/json")
    throw new Failure(response.status === 403 ? "forbidden" : "unreachable", await response.text());
  const { code, error } = (await response.json()) as { code: ErrorCode; error: string };
  throw new Failure(code, error);
}

async function askJson<T>(path: string): Promise<T> {
  return (await (await ask(path)).json()) as T;
}

async function command(path: string, body: unknown = {}): Promise<void> {
  await ask(path, { method: "POST", body: JSON.stringify(body) });
}

/** The server holds each request a while, and cancels the question once the requests stop. */
async function analysis<N extends Question>(
  name: N,
  given: Arguments[N],
  { asOf, onProgress, signal }: Asking,
): Promise<Answers[N]> {
  for (;;) {
    const response = await ask(withQuery(`analysis/${name}`, { ...given, as_of: asOf }), { signal });
    if (response.status !== STILL_WORKING) return (await response.json()) as Answers[N];
    const progress = (await response.json()) as Progress;
    onProgress?.(progress);
  }
}

export const server: Backend = {
  isReport: false,
  eventsLeftOut: 0,
  state: () => askJson<State>("state"),
  analysis,
  events: (from) => askJson(`tiles/events?from=${from}`),
  deflatedPicture: async (number) => (await ask(`tiles/picture?number=${number}`)).blob(),
  command,
  loadSettings: () => askJson("settings"),
  saveSettings: (settings) => command("settings", settings),
};
