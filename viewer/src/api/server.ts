import { withQuery, type Backend, type Progress, type State } from "./backend";

async function ask(path: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("the viewer's server does not answer");
  });
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Error(isJson ? ((await response.json()) as { error: string }).error : await response.text());
}

async function askJson<T>(path: string): Promise<T> {
  return (await (await ask(path)).json()) as T;
}

async function command(path: string, body: unknown = {}): Promise<void> {
  await ask(path, { method: "POST", body: JSON.stringify(body) });
}

export const server: Backend = {
  isReport: false,
  eventsLeftOut: 0,
  state: () => askJson<State>("state"),
  async analysis(name, params, onProgress, signal) {
    for (;;) {
      const response = await ask(withQuery(`analysis/${name}`, params), { signal });
      const answer: unknown = await response.json();
      if (response.status !== 202) return answer;
      onProgress(answer as Progress);
    }
  },
  events: (from) => askJson(`tiles/events?from=${from}`),
  deflatedPicture: async (number) => (await ask(`tiles/picture?number=${number}`)).blob(),
  command,
  loadSettings: () => askJson("settings"),
  saveSettings: (settings) => command("settings", settings),
};
