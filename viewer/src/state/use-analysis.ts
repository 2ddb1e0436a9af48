import { useEffect, useState } from "preact/hooks";
import { messageOf, withQuery, type Params, type Progress } from "../api/backend";
import { backend, dumpCount } from "./session";

export interface Pending<T> {
  answer?: T;
  /** While it is worked out, or worked out again for a new dump. */
  progress?: Progress;
  problem?: string;
}

const STARTING: Progress = { is_waiting: false, dump: 0, dump_count: 0 };

/** Runs one of heaplapse's commands. A new dump lets the current run finish, and then starts another. */
export function useAnalysis<T>(name: string, params: Params = {}): Pending<T> {
  const key = withQuery(name, params);
  const [result, setResult] = useState<Pending<T> & { key: string }>({ key: "" });

  useEffect(() => {
    const leaving = new AbortController();
    const update = (change: Pending<T>) => {
      if (!leaving.signal.aborted) setResult((old) => ({ ...(old.key === key && old), ...change, key }));
    };
    let isRunning = false;
    let asOf = -1;
    const run = async () => {
      if (isRunning) return;
      isRunning = true;
      while (asOf !== dumpCount.peek() && !leaving.signal.aborted) {
        asOf = dumpCount.peek();
        await backend
          .analysis(name, { ...params, as_of: String(asOf) }, (progress) => update({ progress }), leaving.signal)
          .then((answer) => update({ answer: answer as T, progress: undefined, problem: undefined }))
          .catch((error) => update({ progress: undefined, problem: messageOf(error) }));
      }
      isRunning = false;
    };
    const unsubscribe = dumpCount.subscribe(() => void run());
    return () => {
      unsubscribe();
      leaving.abort();
    };
  }, [key]);

  return result.key === key ? result : { progress: STARTING };
}
