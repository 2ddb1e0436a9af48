import { useEffect, useState } from "preact/hooks";
import type { CalledObject } from "../api/questions";
import { heatColor, HeatKey } from "../calls/heat";
import { Messages, type Highlight } from "../calls/messages";
import { callsMatching, ScopeBar, trafficOf, useCalledObjects, useCalls, type CalledObjects } from "../calls/scope";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, distinctNames, splitName } from "../format";
import { matches } from "../ui/controls";
import { Await } from "../ui/notice";

const OF_EACH_CLASS = "120";
const OF_ONE_CLASS = "10000";
const MOST_ROWS = 150;

const MOST_LIT = "50000";

/** The instances of a chosen entry: the busiest of them, and how many there are. */
interface Lit {
  ids: Set<unknown>;
  count: number;
}

interface SquaresProps extends ViewProps {
  answer: CalledObjects;
  lit?: Lit;
}

function Squares({ answer, lit, params, setParams }: SquaresProps) {
  const between = useCalls(params, { by: "caller-class,class" }).answer;
  const partners = between && params.search ? trafficOf(callsMatching(between, params.search)) : undefined;
  const byClass = new Map<string, CalledObject[]>();
  for (const object of answer.objects) {
    if (!byClass.get(object.class)?.push(object)) byClass.set(object.class, [object]);
  }
  const rows = answer.classes.filter(
    (each) => byClass.has(each.class) && (matches(each.class, params.search) || partners?.has(each.class)),
  );
  const shortName = distinctNames(rows.slice(0, MOST_ROWS).map((each) => each.class));
  const most = answer.objects.reduce((largest, { received }) => Math.max(largest, received), 1);
  const drawn = rows.slice(0, MOST_ROWS).flatMap((each) => byClass.get(each.class) ?? []);
  const unseen = lit && lit.count - drawn.filter(({ id }) => lit.ids.has(id)).length;
  const square = ({ id, class: type, received, destroyed }: CalledObject) => {
    const label = `${splitName(type)[1]} #${id}: ${destroyed ? "destroyed, " : ""}${count(received)} received`;
    return (
      <button
        title={label}
        aria-label={label}
        aria-pressed={String(id) === params.id}
        class={[destroyed && "destroyed", lit?.ids.has(id) && "lit"].filter(Boolean).join(" ")}
        style={{ background: destroyed ? undefined : heatColor(received, most) }}
        onClick={() => setParams({ id: String(id) })}
      />
    );
  };
  return (
    <section class={lit ? "card squares dimmed" : "card squares"}>
      <h2>
        Instances <small>Blank once destroyed. Click one.</small>
        {Boolean(unseen) && <small>{counted(unseen ?? 0, "more instance")} of this entry cannot be shown here.</small>}
      </h2>
      <HeatKey most={most} what="Messages received" />
      {rows.slice(0, MOST_ROWS).map(({ class: name, instances = 0 }) => (
        <div class="instances">
          <button class="name" title={name} onClick={() => setParams({ class: name })}>
            {shortName(name)} <span class="faint">{count(instances)}</span>
          </button>
          <div>
            {byClass.get(name)?.map(square)}
            {instances > (byClass.get(name)?.length ?? 0) && <span class="faint">…</span>}
          </div>
        </div>
      ))}
      {rows.length > MOST_ROWS && <p class="faint">{count(rows.length - MOST_ROWS)} more classes; search for them.</p>}
      {rows.length === 0 && <p class="faint">{params.search ? "No class matches." : "There are none here."}</p>}
    </section>
  );
}

/** Finds an entry's instances, and draws nothing itself. */
function Lighter({
  params,
  highlight,
  onLit,
}: Pick<ViewProps, "params"> & { highlight: Highlight; onLit: (lit?: Lit) => void }) {
  const { answer } = useCalls(params, { ...highlight, top: MOST_LIT });
  useEffect(() => {
    const ids = new Set(answer?.calls.map((call) => (highlight.by === "id" ? call.id : call.caller_id)));
    // One row stands for static calls, and one for folded instances.
    onLit(answer && { ids, count: answer.rows - Number(ids.has(0)) - Number(ids.has(null)) });
    return () => onLit(undefined);
  }, [answer]);
  return null;
}

function Instances(props: ViewProps) {
  const { params, setParams } = props;
  const pending = useCalledObjects(params, {
    class: params.class,
    "per-class": params.class ? OF_ONE_CLASS : OF_EACH_CLASS,
  });
  const [chosen, setChosen] = useState<{ id?: string; highlight?: Highlight }>({});
  const [lit, setLit] = useState<Lit>();
  const highlight = chosen.id === params.id ? chosen.highlight : undefined;
  return (
    <>
      <ScopeBar {...props} folded={pending.answer?.folded}>
        {params.class && <button onClick={() => setParams({ class: undefined })}>All classes</button>}
      </ScopeBar>
      <div class="page beside">
        <Await pending={pending} what="Listing instances">
          {(answer) => <Squares answer={answer} lit={lit} {...props} />}
        </Await>
        {highlight && <Lighter params={params} highlight={highlight} onLit={setLit} />}
        {params.id && (
          <Messages
            id={params.id}
            name={pending.answer?.objects.find(({ id }) => String(id) === params.id)?.class}
            params={params}
            chosen={highlight}
            onChoose={(next) => setChosen({ id: params.id, highlight: next })}
          />
        )}
      </div>
    </>
  );
}

registerView({
  id: "instances",
  workspace: "heap",
  title: "Instances",
  Component: Instances,
  place: "main",
  order: 4.8,
  reads: "calls",
  needsServer: true,
});
