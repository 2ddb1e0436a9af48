import type { Dump, Leaks } from "../api/questions";
import { registerView } from "../dock/registry";
import { count, counted, duration, roughCount, signedSize, size } from "../format";
import { Sum } from "../leaks/sum";
import { VerdictNotice } from "../leaks/verdict";
import { goTo } from "../state/route";
import { backend, dumps, dumpsUpTo, info, isImported, state } from "../state/session";
import { useAnalysis, type Pending } from "../state/use-analysis";
import { Chart } from "../ui/chart";
import { Figure } from "../ui/controls";
import { Largest } from "../ui/largest";
import { LayerChart } from "../ui/layer-chart";
import { Link } from "../ui/names";
import { Await, Notice } from "../ui/notice";
import { GREEN, PURPLE, RED } from "../ui/palette";
import { SuspectCard } from "../ui/suspect";

const LEAST_DUMPS = 4;

function adviceOnDumps(): string {
  if (isImported.value)
    return "The objects of an HPROF dump have no identity to follow. Record the JVM with heaplapse attach.";
  const next = state.value?.file.is_growing
    ? "This page follows as more arrive."
    : "Record for longer, or with a shorter interval.";
  return `It takes ${LEAST_DUMPS}. ${next}`;
}

function TooFewDumps({ number }: { number: number }) {
  return (
    <Notice
      title={
        number === 1 ? "One dump cannot show what grows" : `${number} dumps are too few to tell a leak from a warm-up`
      }
    >
      {adviceOnDumps()} Meanwhile, <a href="#/classes">Classes</a> shows what fills the heap
      {!backend.isReport && (
        <>
          , and{" "}
          <Link to="dominators" params={{}}>
            Dominators
          </Link>{" "}
          who holds it
        </>
      )}
      .
    </Notice>
  );
}

function Verdict({ leaks }: { leaks: Pending<Leaks> }) {
  if (dumps.value.length < LEAST_DUMPS || leaks.answer?.enough_dumps === false)
    return <TooFewDumps number={Math.min(dumps.value.length, LEAST_DUMPS - 1)} />;
  return (
    <Await pending={leaks} what="Looking for leaks">
      {(answer) => <VerdictNotice leaks={answer} />}
    </Await>
  );
}

function Headlines({ all }: { all: Dump[] }) {
  const [first] = all;
  const last = all.at(-1);
  if (!first || !last) return null;
  return (
    <dl class="figures headlines">
      <Figure label="Live heap">{size(last.bytes)}</Figure>
      {all.length > 1 && <Figure label="Since dump 1">{signedSize(last.bytes - first.bytes)}</Figure>}
      <Figure label="Objects">{count(last.objects)}</Figure>
      <Figure label="Dumps">{count(all.length)}</Figure>
      {all.length > 1 && <Figure label="Over">{duration(last.time_ms - first.time_ms)}</Figure>}
    </dl>
  );
}

function Turnover({ all }: { all: Dump[] }) {
  // All of the first dump's objects count as new, which would dwarf the rest.
  const later = all.slice(1);
  const abandoned = info.value?.abandoned ?? [];
  const showDiff = backend.isReport
    ? undefined
    : (dump: number) => goTo("diff", { from: String(dumpsUpTo(dump).at(-2)), to: String(dump) });
  return (
    <div class="pair">
      <section class="card">
        <h2>Births and deaths</h2>
        <Chart
          kind="lines"
          height={140}
          format={roughCount}
          at={later.map(({ dump }) => dump)}
          onPick={showDiff}
          series={[
            { label: "Born", color: GREEN, values: later.map((dump) => dump.new) },
            { label: "Died", color: RED, values: later.map((dump) => dump.died) },
          ]}
        />
      </section>
      <section class="card">
        <h2>
          Stalls <small>how long each dump paused the program</small>
        </h2>
        <Chart
          kind="lines"
          height={140}
          format={duration}
          series={[{ label: "Pause", color: PURPLE, values: all.map((dump) => dump.pause_ms) }]}
        />
        {abandoned.length > 0 && (
          <p class="faint">
            {counted(abandoned.length, "dump")} abandoned, the last because {abandoned.at(-1)?.reason}.
          </p>
        )}
      </section>
    </div>
  );
}

function OneMoment() {
  return (
    <div class="page">
      <div class="verdict">
        <TooFewDumps number={1} />
        <Headlines all={dumps.value} />
      </div>
      {!backend.isReport && (
        <section class="card">
          <h2>What retains most</h2>
          <Largest />
        </section>
      )}
    </div>
  );
}

function OverTime() {
  const all = dumps.value;
  const leaks = useAnalysis("leaks", {});
  const suspects = leaks.answer?.suspects ?? [];
  return (
    <div class="page">
      <div class="verdict">
        <Verdict leaks={leaks} />
        <Headlines all={all} />
      </div>
      {leaks.answer && <Sum leaks={leaks.answer} />}
      {all.length > 1 && (
        <div class="pair">
          <section class="card">
            <h2>
              Live bytes by birth <small>a leak is bands that never thin out</small>
            </h2>
            <LayerChart by="birth" />
          </section>
          <section class="card">
            <h2>Live bytes by class</h2>
            <LayerChart by="class" />
          </section>
        </div>
      )}
      {suspects.map((suspect, index) => (
        <SuspectCard suspect={suspect} rank={index + 1} />
      ))}
      {all.length > 1 && <Turnover all={all} />}
    </div>
  );
}

const Overview = () => (isImported.value ? <OneMoment /> : <OverTime />);

registerView({ id: "overview", workspace: "heap", title: "Overview", Component: Overview, place: "main", order: 1 });
