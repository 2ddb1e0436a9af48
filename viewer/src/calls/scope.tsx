// Which calls a view shows: up to which dump, all or only the latest, and of which classes.
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Params } from "../api/backend";
import { withKeys, type With } from "../api/optional-keys";
import type { Arguments, Call, Calls } from "../api/questions";
import type { ViewProps } from "../dock/registry";
import { counted } from "../format";
import { dumps, lastDump } from "../state/session";
import { useAnalysis, type Pending } from "../state/use-analysis";
import { Choice, matches, Search } from "../ui/controls";

export type CallQuestion = Arguments["calls"];
export type CountedCalls = With<Calls, "calls" | "total">;
export type CalledObjects = With<Calls, "objects">;

export const UNTRACED = "(untraced code)";

/** The four views move along the timeline together. */
const lastScope = signal<Params | undefined>(undefined);

export const scopeOf = ({ dump, change }: Params) => ({ dump, change });

function useInScope<K extends keyof Calls>(
  params: Params,
  question: CallQuestion,
  ...keys: K[]
): Pending<With<Calls, K>> {
  const pending = useAnalysis("calls", { ...scopeOf(params), ...question });
  // The last picture stays while the slider moves.
  const shown = useRef<{ question: string; answer?: Calls }>({ question: "" });
  const asked = JSON.stringify(question);
  if (pending.answer || shown.current.question !== asked) shown.current = { question: asked, answer: pending.answer };
  return { ...pending, answer: shown.current.answer && withKeys(shown.current.answer, ...keys) };
}

export function useCalls(params: Params, question: Omit<CallQuestion, "objects">): Pending<CountedCalls> {
  return useInScope(params, question, "calls", "total");
}

export function useCalledObjects(params: Params, question: CallQuestion): Pending<CalledObjects> {
  return useInScope(params, { ...question, objects: "on" }, "objects");
}

/** The calls that a class which matches the search sends or receives. */
export function callsMatching({ calls }: CountedCalls, search?: string): Call[] {
  return calls.filter((call) => [call.caller_class, call.class].some((name) => name && matches(name, search)));
}

/** The classes that take part in them, each with the calls that it sends or receives, busiest first. */
export function trafficOf(calls: Call[]): Map<string, number> {
  const traffic = new Map<string, number>();
  for (const call of calls) {
    for (const name of new Set([call.caller_class, call.class]))
      if (name) traffic.set(name, (traffic.get(name) ?? 0) + call.count);
  }
  return new Map([...traffic].sort((a, b) => b[1] - a[1]));
}

export function ScopeBar({
  params,
  setParams,
  folded,
  children,
}: ViewProps & { folded?: number; children?: ComponentChildren }) {
  const last = lastDump.value;
  const numbers = dumps.value.map(({ dump }) => String(dump));
  const move = (change: Params) => (lastScope.value = { ...scopeOf(params), ...change });
  useEffect(() => {
    if (params.dump || params.change) lastScope.value = scopeOf(params);
    return lastScope.subscribe((scope) => scope && setParams(scope));
  }, []);
  return (
    <div class="toolbar">
      <Search value={params.search} onChange={(search) => setParams({ search })} />
      {last > 0 && (
        <>
          <Choice
            label="Calls"
            value={params.change ?? ""}
            options={[
              ["", "So far"],
              ["on", "Since the dump before"],
            ]}
            onChange={(change) => move({ change })}
          />
          <label class="field">
            <input
              type="range"
              aria-label="Dump"
              min={1}
              max={numbers.length + 1}
              value={params.dump ? numbers.indexOf(params.dump) + 1 : numbers.length + 1}
              onInput={({ currentTarget: { valueAsNumber: place } }) => move({ dump: numbers[place - 1] })}
            />
            {params.dump ? `Dump ${params.dump} of ${last}` : "Latest"}
          </label>
        </>
      )}
      {children}
      <span class="spacer" />
      {Boolean(folded) && (
        <span class="faint" title="Record with a higher --max-call-detail">
          The instances of {counted(folded ?? 0, "call")} are folded.
        </span>
      )}
    </div>
  );
}
