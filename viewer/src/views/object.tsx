import { useEffect, useMemo } from "preact/hooks";
import { hasKeys, type With } from "../api/optional-keys";
import type { Life, Stage } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { size } from "../format";
import { History } from "../inspector/history";
import { HowToGetValues, Inspector } from "../inspector/inspector";
import { Paths } from "../inspector/paths";
import { dumpByNumber, isImported, lastDump } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { DumpChoice, Figure } from "../ui/controls";
import { ClassLink, CreatorLink, Link, Stack } from "../ui/names";
import { Await } from "../ui/notice";

type SeenLife = With<Life, "born" | "last_seen" | "bytes" | "allocation_stack">;

function Creator({ life: { creator } }: { life: Life }) {
  return creator ? (
    <Figure label="Created by">
      <CreatorLink creator={creator} />
    </Figure>
  ) : null;
}

function BriefLife({ id, life }: { id: string; life: Life }) {
  return (
    <>
      <h1>
        <ClassLink name={life.class} /> <span class="name">#{id}</span>
      </h1>
      <dl class="figures">
        <Creator life={life} />
      </dl>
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

function InDump({ id, life, stage }: { id: string; life: SeenLife; stage: Stage }) {
  const dump = String(stage.dump);
  return (
    <>
      <h1>
        {life.stands_for && "class "}
        <ClassLink name={life.stands_for ?? life.class} dump={dump} /> <span class="name">#{id}</span>
      </h1>
      <dl class="figures">
        <Figure label="Own size">{size(life.bytes)}</Figure>
        <Figure label={`Retains in dump ${dump}`}>
          <Link to="dominators" params={{ under: id, dump }}>
            {size(stage.retained_bytes)}
          </Link>
        </Figure>
        {life.address && <Figure label="Address">0x{life.address.toString(16)}</Figure>}
        {!isImported.value && (
          <>
            <Figure label="Born">{life.born === 1 ? "before dump 1" : `by dump ${life.born}`}</Figure>
            <Figure label="Died">{life.died ? `by dump ${life.died}` : "not yet"}</Figure>
          </>
        )}
        {life.thread && (
          <Figure label="Thread">
            <Link to="threads" params={{ name: life.thread, dump }}>
              {life.thread}
            </Link>
          </Figure>
        )}
        <Creator life={life} />
      </dl>
      <section class="card">
        <h2>
          Why it is alive <small>shortest strong paths</small>
        </h2>
        <Paths id={id} dump={dump} />
      </section>
      <section class="card tree inspector">
        <h2>What it holds, and what holds it</h2>
        {stage.value && !/[}\]]$/.test(stage.value) && <p class="value">{stage.value}</p>}
        <Inspector id={life.id} dump={dump} opens={["contents", "fields", "referrers"]} />
        <HowToGetValues />
      </section>
      {life.allocation_stack.length > 0 && (
        <section class="card">
          <h2>Where it was made</h2>
          <Stack frames={life.allocation_stack} />
        </section>
      )}
      {!isImported.value && (
        <section class="card">
          <h2>History</h2>
          <History id={id} life={life} until={stage.dump} />
        </section>
      )}
    </>
  );
}

function nearestDumpOf({ born, last_seen }: SeenLife, dump: number): number {
  const firstSeen = [...dumpByNumber.value.keys()].find((each) => each >= born) ?? born;
  return Math.min(Math.max(dump, firstSeen), last_seen);
}

function ObjectPage({ params: { id = "", dump }, setParams }: ViewProps) {
  // It stays on one dump while a live recording goes on, since each takes a while to read.
  const latest = useMemo(() => String(lastDump.peek()), [id, dump]);
  const at = dump || latest;
  const found = useAnalysis("object", { id, from: at, to: at, top: "1" });
  const seen =
    found.answer && hasKeys(found.answer, "born", "last_seen", "bytes", "allocation_stack") ? found.answer : undefined;
  const [stage] = seen?.dumps ?? [];
  // A dump that lacks the object gives way to the nearest that has it, in the box and the URL too.
  useEffect(() => void (seen && !stage && setParams({ dump: String(nearestDumpOf(seen, Number(at))) })), [seen]);
  return (
    <div class="page">
      <div class="corner">
        <DumpChoice
          label="Dump"
          unset="Latest"
          value={dump || (latest === String(lastDump.value) ? "" : latest)}
          onChange={(chosen) => setParams({ dump: chosen })}
        />
      </div>
      <Await pending={found} what="Reading the object">
        {(life) => (seen ? stage && <InDump id={id} life={seen} stage={stage} /> : <BriefLife id={id} life={life} />)}
      </Await>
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
