import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { hasKeys, withKeys, type With } from "../api/optional-keys";
import type { Life, Stage, Tie, TieChanges } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, size } from "../format";
import { dumpByNumber, dumpsUpTo, isImported, lastDump } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { Chart } from "../ui/chart";
import { DumpChoice, Figure } from "../ui/controls";
import { ClassLink, CreatorLink, Link, Name, nameOf, ObjectLink, Stack } from "../ui/names";
import { Await } from "../ui/notice";
import { BLUE } from "../ui/palette";

const TIES_SHOWN = "40";
/** Each takes a dominator tree, so a long life is shown a part at a time. */
const DUMPS_SHOWN = 12;

function Paths({ id, dump }: { id: string; dump: string }) {
  const found = useAnalysis("path", { id, dump, top: "3" });
  return (
    <Await pending={found} what="Finding paths">
      {({ paths }) =>
        paths.length === 0 ? (
          <p class="faint">Only weak, soft or phantom references lead to it.</p>
        ) : (
          paths
            .map((path) => withKeys(path, "steps"))
            .map(({ steps, thread }) => (
              <table class="plain path">
                {thread && (
                  <caption>
                    In thread <span class="name">{thread}</span>
                  </caption>
                )}
                {steps.map((step) => (
                  <tr>
                    <td>
                      <Name name={step.through} />
                    </td>
                    <td>
                      <span class="faint">→ </span>
                      <ObjectLink id={step.id} name={nameOf(step)} dump={dump} />
                      {step.repeats > 1 && (
                        <span class="faint">
                          {" "}
                          ({step.period > 1 ? `the last ${step.period} steps` : "this step"} {count(step.repeats)}{" "}
                          times)
                        </span>
                      )}
                    </td>
                  </tr>
                ))}
              </table>
            ))
        )
      }
    </Await>
  );
}

function Ties({ ties, dump, sign }: { ties: Tie[]; dump: number; sign?: "gained" | "lost" }) {
  return (
    <>
      {ties.map((tie) => (
        <li class={sign}>
          <ObjectLink id={tie.id} name={nameOf(tie)} dump={String(dump)} />
          <span class="faint">
            {" "}
            by <Name name={tie.through} />
            {tie.strength !== "strong" && `, ${tie.strength}`}
          </span>
          {tie.value && <span class="value"> {tie.value}</span>}
        </li>
      ))}
    </>
  );
}

function PointerList({ title, changes, dump }: { title: string; changes: TieChanges; dump: number }) {
  return (
    <section class="card">
      <h2>
        {title}{" "}
        <small>
          {count(changes.count)} in dump {dump}
        </small>
      </h2>
      <ul class="ties">
        <Ties ties={changes.gained} dump={dump} />
      </ul>
      {changes.count > changes.gained.length && (
        <p class="faint">and {count(changes.count - changes.gained.length)} more</p>
      )}
    </section>
  );
}

function Contents({ stage: { value = "", fields = [] } }: { stage: Stage }) {
  const repeatsFields = value.endsWith("}");
  if (!value && fields.length === 0) return null;
  return (
    <section class="card">
      <h2>Values</h2>
      {!repeatsFields && <p class="value">{value}</p>}
      <table class="plain">
        {fields.map((field) => (
          <tr>
            <td class="faint">{field.type}</td>
            <td class="name unbroken">{field.name}</td>
            <td class="wide value">{field.value}</td>
          </tr>
        ))}
      </table>
    </section>
  );
}

function History({ id, life, until }: { id: string; life: With<Life, "born">; until: number }) {
  const lived = dumpsUpTo(until).filter((dump) => dump >= life.born);
  const earlier = Math.max(0, lived.length - DUMPS_SHOWN);
  const from = lived[earlier] ?? until;
  const story = useAnalysis("object", { id, from: String(from), to: String(until), top: "6" });
  return (
    <Await pending={story} what="Following its life">
      {({ dumps }) => (
        <>
          {dumps.length > 1 && (
            <Chart
              kind="lines"
              height={140}
              format={size}
              at={dumps.map(({ dump }) => dump)}
              series={[{ label: "Retained", color: BLUE, values: dumps.map((stage) => stage.retained_bytes) }]}
            />
          )}
          <table class="plain">
            <tr>
              <th>Dump</th>
              <th class="number">Retained</th>
              <th class="number">In</th>
              <th class="number">Out</th>
              <th>Changes in</th>
              <th>Changes out</th>
            </tr>
            {dumps.map((stage, index) => (
              <tr>
                <td>
                  <Link to="object" params={{ id, dump: String(stage.dump) }}>
                    {stage.dump}
                  </Link>
                </td>
                <td class="number">{size(stage.retained_bytes)}</td>
                <td class="number">{count(stage.in.count)}</td>
                <td class="number">{count(stage.out.count)}</td>
                {[stage.in, stage.out].map(({ gained, lost }) => (
                  <td class="half">
                    {index > 0 && (
                      <ul class="ties">
                        <Ties ties={lost} dump={dumps[index - 1]?.dump ?? stage.dump} sign="lost" />
                        <Ties ties={gained} dump={stage.dump} sign="gained" />
                      </ul>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </table>
          {earlier > 0 && (
            <Link to="object" params={{ id, dump: String(from) }}>
              {counted(earlier, "earlier dump")}
            </Link>
          )}
        </>
      )}
    </Await>
  );
}

function BriefLife({ id, life, children }: { id: string; life: Life; children: ComponentChildren }) {
  return (
    <>
      <h1>
        <ClassLink name={life.class} /> <span class="name">#{id}</span>
      </h1>
      <dl class="figures">{children}</dl>
      <p>
        It lived between two dumps, or after the last, so only{" "}
        <Link to="instances" params={{ id }}>
          its calls
        </Link>{" "}
        are known.
      </p>
    </>
  );
}

function InDump({ id, dump }: { id: string; dump: number }) {
  const at = String(dump);
  const found = useAnalysis("object", {
    id,
    from: at,
    to: at,
    top: TIES_SHOWN,
  });
  return (
    <Await pending={found} what="Reading the object">
      {(life) => {
        const creator = life.creator && (
          <Figure label="Created by">
            <CreatorLink creator={life.creator} />
          </Figure>
        );
        if (!hasKeys(life, "born", "last_seen", "bytes", "allocation_stack"))
          return (
            <BriefLife id={id} life={life}>
              {creator}
            </BriefLife>
          );
        const [stage] = life.dumps;
        const firstSeen = [...dumpByNumber.value.keys()].find((each) => each >= life.born) ?? life.born;
        const nearest = Math.min(Math.max(dump, firstSeen), life.last_seen);
        if (!stage && nearest !== dump) return <InDump id={id} dump={nearest} />;
        return (
          <>
            <h1>
              {life.stands_for ? (
                <>
                  class <ClassLink name={life.stands_for} dump={at} />
                </>
              ) : (
                <ClassLink name={life.class} dump={at} />
              )}{" "}
              <span class="name">#{id}</span>
            </h1>
            <dl class="figures">
              <Figure label="Own size">{size(life.bytes)}</Figure>
              {stage && (
                <Figure label={`Retains in dump ${dump}`}>
                  <Link to="dominators" params={{ under: id, dump: at }}>
                    {size(stage.retained_bytes)}
                  </Link>
                </Figure>
              )}
              {life.address && <Figure label="Address">0x{life.address.toString(16)}</Figure>}
              {!isImported.value && (
                <>
                  <Figure label="Born">{life.born === 1 ? "before dump 1" : `by dump ${life.born}`}</Figure>
                  <Figure label="Died">{life.died ? `by dump ${life.died}` : "not yet"}</Figure>
                </>
              )}
              {life.thread && <Figure label="Thread">{life.thread}</Figure>}
              {creator}
            </dl>
            {stage && (
              <section class="card">
                <h2>
                  Why it is alive <small>shortest strong paths</small>
                </h2>
                <Paths id={id} dump={at} />
              </section>
            )}
            {stage && <Contents stage={stage} />}
            {life.allocation_stack.length > 0 && (
              <section class="card">
                <h2>Where it was made</h2>
                <Stack frames={life.allocation_stack} />
              </section>
            )}
            {stage && (
              <div class="pair">
                <PointerList title="Pointers in" changes={stage.in} dump={dump} />
                <PointerList title="Pointers out" changes={stage.out} dump={dump} />
              </div>
            )}
            {!isImported.value && (
              <section class="card">
                <h2>History</h2>
                <History id={id} life={life} until={dump} />
              </section>
            )}
          </>
        );
      }}
    </Await>
  );
}

function ObjectPage({ params: { id = "", dump }, setParams }: ViewProps) {
  // It stays on one dump while a live recording goes on, since each takes a while to read.
  const latest = useMemo(() => lastDump.peek(), [id, dump]);
  return (
    <div class="page">
      <div class="corner">
        <DumpChoice label="Dump" unset="Latest" value={dump} onChange={(chosen) => setParams({ dump: chosen })} />
      </div>
      <InDump id={id} dump={Number(dump) || latest} />
    </div>
  );
}

registerView({
  id: "object",
  workspace: "heap",
  title: ({ id = "" }) => `Object ${id}`,
  Component: ObjectPage,
  place: "main",
  order: 6,
  isDetail: true,
  needsServer: true,
});
