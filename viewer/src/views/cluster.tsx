import { useMemo, useRef } from "preact/hooks";
import type { Call, CallStack } from "../api/questions";
import { arrange, LABEL_HEIGHT, type Bond, type Label } from "../calls/layout";
import { callsMatching, ScopeBar, scopeOf, trafficOf, useCalls, type CountedCalls } from "../calls/scope";
import { useZoom } from "../calls/use-zoom";
import { registerView, type ViewProps } from "../dock/registry";
import { count, distinctNames, roughCount, splitName } from "../format";
import { hrefTo } from "../state/route";
import { Choice } from "../ui/controls";
import { Await } from "../ui/notice";

const MOST_CLASSES = 50;
const LETTER_WIDTH = 7.3;
const LEAST_SIZE = [1000, 520] as const;

function layOut(
  calls: Call[],
  names: string[],
  textOf: (name: string) => string,
  earlier: Map<string, Label>,
): { labels: Label[]; bonds: (Bond & { count: number })[] } {
  const labels = names.map((name) => ({
    x: NaN,
    y: NaN,
    ...earlier.get(name),
    name,
    width: 14 + LETTER_WIDTH * textOf(name).length,
  }));
  for (const label of labels) earlier.set(label.name, label);
  const labelOf = (name?: string | null) => labels.find((label) => label.name === name);
  const between = calls.filter(
    (call) => call.caller_class !== call.class && labelOf(call.caller_class) && labelOf(call.class),
  );
  const most = between[0]?.count ?? 1;
  const bonds = between.flatMap((call) => {
    const [source, target] = [labelOf(call.caller_class), labelOf(call.class)];
    return source && target
      ? [{ source, target, count: call.count, weight: Math.log(1 + call.count) / Math.log(1 + most) }]
      : [];
  });
  arrange(labels, bonds);
  return { labels, bonds };
}

function boxOf(labels: Label[]): [number, number, number, number] {
  const span = (values: number[], least: number) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const size = Math.max(least, high - low + 2 * LABEL_HEIGHT);
    return [(low + high - size) / 2, size] as const;
  };
  const [left, width] = span(
    labels.flatMap(({ x, width }) => [x - width / 2, x + width / 2]),
    LEAST_SIZE[0],
  );
  const [top, height] = span(
    labels.map(({ y }) => y),
    LEAST_SIZE[1],
  );
  return [left, top, width, height];
}

function Cluster({ answer, stack, params }: Pick<ViewProps, "params"> & { answer: CountedCalls; stack?: CallStack }) {
  const places = useRef(new Map<string, Label>());
  const onStack = stack?.frames.map((frame) => frame.class).reverse() ?? [];
  const calls = callsMatching(answer, params.search);
  const traffic = trafficOf(calls);
  const busiest = [...traffic.keys()].slice(0, MOST_CLASSES);
  const names = [...new Set([...busiest, ...(params.search ? [] : onStack)])];
  const shortName = distinctNames(names);
  const textOf = (name: string) => `${shortName(name)} ${roughCount(traffic.get(name) ?? 0)}`;
  const { labels, bonds } = useMemo(() => layOut(calls, names, textOf, places.current), [answer, names.join()]);
  const { scale, zoom, handlers } = useZoom(boxOf(labels));
  const linkTo = (name: string) => hrefTo("instances", { ...scopeOf(params), class: name });
  if (labels.length === 0)
    return <p class="hint">{params.search ? "No class matches." : "There are no calls here."}</p>;
  const path = onStack
    .filter((name, depth) => name !== onStack[depth - 1])
    .flatMap((name) => labels.find((label) => label.name === name) ?? []);
  const stateOf = (name: string) => (name === onStack.at(-1) ? "active" : onStack.includes(name) ? "stacked" : "");
  return (
    <div class="cluster">
      <span class="buttons">
        <button onClick={() => zoom(1.5)}>Zoom in</button>
        <button disabled={scale === 1} onClick={() => zoom(1 / 1.5)}>
          Zoom out
        </button>
      </span>
      <svg {...handlers} role="group" aria-label="Call cluster">
        <marker id="step" viewBox="0 0 10 10" refX="5" refY="5" markerWidth="5" markerHeight="5" orient="auto">
          <path d="M0 0l10 5-10 5z" />
        </marker>
        {bonds.map(({ source, target, weight, count: between }) => (
          <line
            x1={source.x}
            y1={source.y}
            x2={target.x}
            y2={target.y}
            stroke-width={0.5 + 3.5 * weight ** 2}
            opacity={0.08 + 0.45 * weight ** 2}
          >
            <title>{`${source.name} → ${target.name}: ${count(between)}`}</title>
          </line>
        ))}
        {path.slice(1).map((to, step) => {
          const from = path[step] ?? to;
          return (
            <polyline
              points={[from.x, from.y, (from.x + to.x) / 2, (from.y + to.y) / 2, to.x, to.y].join()}
              marker-mid="url(#step)"
            />
          );
        })}
        {labels.map(({ name, x, y, width }) => (
          <a key={name} class={stateOf(name)} href={linkTo(name)}>
            <title>{name}</title>
            <rect x={x - width / 2} y={y - LABEL_HEIGHT / 2} width={width} height={LABEL_HEIGHT} rx="5" />
            <text x={x} y={y}>
              {textOf(name)}
            </text>
          </a>
        ))}
      </svg>
      <aside>
        {stack && (
          <>
            <h4>Its stack, innermost first</h4>
            <ol class="stack">
              {stack.frames.map((frame) => (
                <li class="name" title={frame.class}>
                  {splitName(frame.class)[1]}.{frame.method}
                </li>
              ))}
            </ol>
          </>
        )}
        <h4>The busiest, of {count(calls.reduce((sum, call) => sum + call.count, 0))} calls</h4>
        <table class="plain ranking">
          {busiest.map((name) => (
            <tr>
              <td class="wide name">
                <a href={linkTo(name)} title={name}>
                  {shortName(name)}
                </a>
              </td>
              <td class="number">{count(traffic.get(name) ?? 0)}</td>
            </tr>
          ))}
        </table>
      </aside>
    </div>
  );
}

function ClusterView(props: ViewProps) {
  const { params, setParams } = props;
  const pending = useCalls(params, { by: "caller-class,class" });
  const stacks = pending.answer?.stacks.toSorted((a, b) => b.frames.length - a.frames.length) ?? [];
  const stack = stacks.find(({ thread }) => String(thread) === params.thread) ?? stacks[0];
  return (
    <>
      <ScopeBar {...props}>
        {stack ? (
          <Choice
            label="Thread"
            value={String(stack.thread)}
            onChange={(thread) => setParams({ thread })}
            options={stacks.map(({ thread, thread_name }) => [String(thread), thread_name || `Thread ${thread}`])}
          />
        ) : (
          pending.answer && <span class="faint">No thread was in traced code at this dump.</span>
        )}
      </ScopeBar>
      <Await pending={pending} what="Counting calls">
        {(answer) => <Cluster answer={answer} stack={stack} params={params} />}
      </Await>
    </>
  );
}

registerView({
  id: "cluster",
  workspace: "heap",
  title: "Call cluster",
  Component: ClusterView,
  place: "main",
  order: 4.6,
  reads: "calls",
  needsServer: true,
});
