import { signal, type ReadonlySignal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { withQuery, type Progress, type Question } from "../api/backend";
import { failureOf, type Failure } from "../api/failure";
import type { Answers, Arguments } from "../api/questions";
import { backend, dumpsVersion } from "./session";

export interface Pending<T> {
  answer?: T;
  /** While it is worked out, or worked out again for a new dump. */
  progress?: Progress;
  failure?: Failure;
  retry?: () => void;
}

export const STARTING: Progress = { is_waiting: false, dump: 0, dump_count: 0 };

const RETRY_MS = 1500;

/** An analysis waits while its panel is hidden. */
export const Visibility = createContext<ReadonlySignal<boolean>>(signal(true));

/** Asks a question. A new version lets the current run finish, and then starts another. */
export function useAnalysis<N extends Question>(
  name: N,
  given: Arguments[N],
  version: ReadonlySignal<number> = dumpsVersion,
): Pending<Answers[N]> {
  const isVisible = useContext(Visibility).value;
  const finished = useRef({ key: "", asOf: -1 });
  const key = withQuery(name, given);
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<Pending<Answers[N]> & { key: string }>({ key: "" });

  // The question is sent before the frame is painted, so that the server works meanwhile.
  useLayoutEffect(() => {
    if (!isVisible) return undefined;
    const leaving = new AbortController();
    const update = (change: Pending<Answers[N]>) => {
      if (!leaving.signal.aborted) setResult((old) => ({ ...(old.key === key && old), ...change, key }));
    };
    const onProgress = (progress: Progress) => update({ progress });
    let isRunning = false;
    let asOf = finished.current.key === key ? finished.current.asOf : -1;
    finished.current = { key, asOf };
    const run = async () => {
      if (isRunning) return;
      isRunning = true;
      while (asOf !== version.peek() && !leaving.signal.aborted) {
        asOf = version.peek();
        await backend
          .analysis(name, given, { asOf: String(asOf), onProgress, signal: leaving.signal })
          .then((answer) => update({ answer, progress: undefined, failure: undefined }))
          .catch((error) => update({ progress: undefined, failure: failureOf(error) }));
        if (!leaving.signal.aborted) finished.current = { key, asOf };
      }
      isRunning = false;
    };
    const unsubscribe = version.subscribe(() => void run());
    return () => {
      unsubscribe();
      leaving.abort();
    };
  }, [key, isVisible, attempt]);

  const retry = () => {
    finished.current = { key: "", asOf: -1 };
    setAttempt(attempt + 1);
  };
  const current: Pending<Answers[N]> = result.key === key ? result : { progress: STARTING };
  // A lost connection says nothing of the question, so it is asked until the server answers.
  useEffect(() => {
    const timer = current.failure?.code === "unreachable" ? setTimeout(retry, RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [current.failure]);
  return { ...current, retry };
}
