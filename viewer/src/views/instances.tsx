import { useEffect, useState } from "preact/hooks";
import type { CalledObject } from "../api/questions";
import { heatColor, HeatKey } from "../calls/heat";
import { Messages, type Highlight } from "../calls/messages";
import { ScopeBar, useCalledObjects, useCalls, type CalledObjects } from "../calls/scope";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, splitName } from "../format";
import { matches } from "../ui/controls";
import { Await } from "../ui/notice";

const OF_EACH_CLASS = "120";
const OF_ONE_CLASS = "10000";
const MOST_ROWS = 150;

interface SquaresProps extends ViewProps {
  answer: CalledObjects;
  lit?: Set<unknown>;
}

function Squares({ answer, lit, params, setParams }: SquaresProps) {
  const byClass = new Map<string, CalledObject[]>();
  for (const object of answer.objects) {
    if (!byClass.get(object.class)?.push(object)) byClass.set(object.class, [object]);
  }
  const rows = answer.classes.filter((each) => byClass.has(each.class) && matches(each.class, params.search));
  const most = answer.objects.reduce((largest, { received }) => Math.max(largest, received), 1);
  const unseen = lit && [...lit].filter((id) => id !== 0 && !answer.objects.some((object) => object.id === id)).length;
  const square = ({ id, class: type, received, destroyed }: CalledObject) => {
    const label = `${splitName(type)[1]} #${id}: ${destroyed ? "destroyed, " : ""}${count(received)} received`;
    return (
      <button
        title={label}
        aria-label={label}
        aria-pressed={String(id) === params.id}
        class={[destroyed && "destroyed", lit?.has(id) && "lit"].filter(Boolean).join(" ")}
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
            {splitName(name)[1]} <span class="faint">{count(instances)}</span>
          </button>
          <div>
            {byClass.get(name)?.map(square)}
            {instances > (byClass.get(name)?.length ?? 0) && <span class="faint">…</span>}
          </div>
        </div>
      ))}
      {rows.length > MOST_ROWS && <p class="faint">{count(rows.length - MOST_ROWS)} more classes; search for them.</p>}
      {rows.length === 0 && <p class="faint">There are none here.</p>}
    </section>
  );
}

/** Finds an entry's instances, and draws nothing itself. */
function Lighter({
  params,
  highlight,
  onLit,
}: Pick<ViewProps, "params"> & { highlight: Highlight; onLit: (lit?: Set<unknown>) => void }) {
  const calls = useCalls(params, { ...highlight, top: "2000" }).answer?.calls;
  useEffect(() => {
    onLit(calls && new Set(calls.map((call) => (highlight.by === "id" ? call.id : call.caller_id))));
    return () => onLit(undefined);
  }, [calls]);
  return null;
}

function Instances(props: ViewProps) {
  const { params, setParams } = props;
  const pending = useCalledObjects(params, {
    class: params.class,
    "per-class": params.class ? OF_ONE_CLASS : OF_EACH_CLASS,
  });
  const [chosen, setChosen] = useState<{ id?: string; highlight?: Highlight }>({});
  const [lit, setLit] = useState<Set<unknown>>();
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
