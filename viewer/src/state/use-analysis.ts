import { signal, type ReadonlySignal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { messageOf, withQuery, type Params, type Progress } from "../api/backend";
import { backend, dumpCount } from "./session";

export interface Pending<T> {
  answer?: T;
  /** While it is worked out, or worked out again for a new dump. */
  progress?: Progress;
  problem?: string;
}

const STARTING: Progress = { is_waiting: false, dump: 0, dump_count: 0 };

/** An analysis waits while its panel is hidden. */
export const Visibility = createContext<ReadonlySignal<boolean>>(signal(true));

/** Runs one of heaplapse's commands. A new version lets the current run finish, and then starts another. */
export function useAnalysis<T>(
  name: string,
  params: Params = {},
  version: ReadonlySignal<number> = dumpCount,
): Pending<T> {
  const isVisible = useContext(Visibility).value;
  const finished = useRef({ key: "", asOf: -1 });
  const key = withQuery(name, params);
  const [result, setResult] = useState<Pending<T> & { key: string }>({ key: "" });

  useEffect(() => {
    if (!isVisible) return undefined;
    const leaving = new AbortController();
    const update = (change: Pending<T>) => {
      if (!leaving.signal.aborted) setResult((old) => ({ ...(old.key === key && old), ...change, key }));
    };
    let isRunning = false;
    let asOf = finished.current.key === key ? finished.current.asOf : -1;
    finished.current = { key, asOf };
    const run = async () => {
      if (isRunning) return;
      isRunning = true;
      while (asOf !== version.peek() && !leaving.signal.aborted) {
        asOf = version.peek();
        await backend
          .analysis(name, { ...params, as_of: String(asOf) }, (progress) => update({ progress }), leaving.signal)
          .then((answer) => update({ answer: answer as T, progress: undefined, problem: undefined }))
          .catch((error) => update({ progress: undefined, problem: messageOf(error) }));
        if (!leaving.signal.aborted) finished.current = { key, asOf };
      }
      isRunning = false;
    };
    const unsubscribe = version.subscribe(() => void run());
    return () => {
      unsubscribe();
      leaving.abort();
    };
  }, [key, isVisible]);

  return result.key === key ? result : { progress: STARTING };
}
