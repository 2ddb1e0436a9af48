import type { Dump, Leaks } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, duration, roughCount, signedSize, size } from "../format";
import { ComparedFiles } from "../leaks/compared-files";
import { FillNotice, HeapSuspectCards } from "../leaks/heap-suspects";
import { LeakCard } from "../leaks/leak-card";
import { GrowthByHolder, Outside } from "../leaks/sum";
import { VerdictNotice } from "../leaks/verdict";
import { goTo } from "../state/route";
import { backend, comparesFiles, dumpBefore, dumps, info, isImported, state } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { Chart } from "../ui/chart";
import { DumpChoice, Figure } from "../ui/controls";
import { LayerChart } from "../ui/layer-chart";
import { Count } from "../ui/names";
import { Await, Notice } from "../ui/notice";
import { GREEN, PURPLE, RED } from "../ui/palette";

const LEAST_DUMPS = 4;

function adviceOnDumps(number: number): string {
  if (isImported.value)
    return "The objects of an HPROF dump have no identity to follow. View several such files together, or record the JVM with heaplapse attach.";
  const next =
    number < dumps.value.length
      ? "Choose a longer range."
      : state.value?.file.is_growing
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
      {adviceOnDumps(number)}
    </Notice>
  );
}

function Headlines({ all }: { all: Dump[] }) {
  const [first] = all;
  const last = all.at(-1);
  if (!first || !last) return null;
  return (
    <dl class="figures headlines">
      <Figure label="Live heap">{size(last.bytes)}</Figure>
      {all.length > 1 && <Figure label={`Since dump ${first.dump}`}>{signedSize(last.bytes - first.bytes)}</Figure>}
      <Figure label="Objects">
        <Count value={last.objects} of={{ dump: String(last.dump) }} />
      </Figure>
      {all.length > 1 && <Figure label="Dumps">{count(all.length)}</Figure>}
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
    : (dump: number) => goTo("diff", { from: String(dumpBefore(dump)), to: String(dump) });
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
  const suspects = useAnalysis("suspects", {});
  return (
    <div class="page">
      <div class="verdict">
        <Await pending={suspects} what="Finding what fills the heap">
          {(answer) => <FillNotice answer={answer} />}
        </Await>
        <Headlines all={dumps.value} />
      </div>
      {suspects.answer && <HeapSuspectCards answer={suspects.answer} />}
      <TooFewDumps number={1} />
    </div>
  );
}

/** For a range that is too short for a verdict. */
function WhatFills({ dump }: { dump?: string }) {
  return (
    <Await pending={useAnalysis("suspects", { dump })} what="Finding what fills the heap">
      {(answer) => (
        <>
          <FillNotice answer={answer} />
          <HeapSuspectCards answer={answer} />
        </>
      )}
    </Await>
  );
}

const LeakCards = ({ leaks }: { leaks: Leaks }) => (
  <>
    {leaks.suspects.map((suspect, index) => (
      <LeakCard suspect={suspect} rank={index + 1} leaks={leaks} />
    ))}
  </>
);

function AcrossFiles() {
  return (
    <div class="page">
      <Await pending={useAnalysis("leaks", {})} what="Comparing the files">
        {(leaks) => (
          <>
            <div class="verdict">
              <VerdictNotice leaks={leaks} />
            </div>
            <div class="pair">
              <GrowthByHolder leaks={leaks} />
              <section class="card">
                <h2>Files</h2>
                <ComparedFiles files={leaks.files ?? []} />
              </section>
            </div>
            <LeakCards leaks={leaks} />
          </>
        )}
      </Await>
    </div>
  );
}

/** The URL's range, or else that of the command. */
function chosenRange({ from, to }: ViewProps["params"]): { from?: string; to?: string } {
  const given = (dump = 0) => (dump ? String(dump) : undefined);
  const usual = { from: given(state.value?.file.first_dump), to: given(state.value?.file.last_dump) };
  return backend.isReport ? usual : { from: from ?? usual.from, to: to ?? usual.to };
}

function OverTime({ params, setParams }: ViewProps) {
  const all = dumps.value;
  const { from, to } = chosenRange(params);
  const pending = useAnalysis("leaks", { from, to });
  const leaks = pending.answer;
  const judged = leaks?.enough_dumps ? leaks : undefined;
  const [first, last] = leaks ? [leaks.from, leaks.to] : [Number(from) || 0, Number(to) || Infinity];
  const inRange = all.filter(({ dump }) => dump >= first && dump <= last);
  const choice = {
    range: [inRange[0]?.dump ?? 0, inRange.at(-1)?.dump ?? 0] as [number, number],
    onRange: backend.isReport
      ? undefined
      : (start: number, end: number) => setParams({ from: String(start), to: String(end) }),
  };
  return (
    <div class="page">
      <div class="verdict">
        <Await pending={pending} what="Looking for leaks">
          {(answer) => (judged ? <VerdictNotice leaks={answer} /> : <TooFewDumps number={answer.dump_count} />)}
        </Await>
        <Headlines all={inRange} />
      </div>
      <div class="pair">
        {judged && (
          <div class="stacked">
            <GrowthByHolder leaks={judged} />
            <Outside leaks={judged} />
          </div>
        )}
        <section class={judged ? "card" : "card across"}>
          <h2>
            Live bytes by birth <small>a leak is bands that never thin out</small>
          </h2>
          <LayerChart by="birth" {...choice} />
          {!backend.isReport && (
            <div class="range">
              <span class="faint">Drag on the chart to judge a range.</span>
              <DumpChoice
                label="From"
                unset="First"
                value={from}
                onChange={(dump) => setParams({ from: dump || (state.value?.file.first_dump ? "1" : undefined) })}
              />
              <DumpChoice
                label="To"
                unset="Latest"
                value={to}
                onChange={(dump) => setParams({ to: dump || (state.value?.file.last_dump ? "last" : undefined) })}
              />
            </div>
          )}
        </section>
      </div>
      {leaks && (judged ? <LeakCards leaks={leaks} /> : <WhatFills dump={to} />)}
      <section class="card">
        <h2>Live bytes by class</h2>
        <LayerChart by="class" {...choice} />
      </section>
      <Turnover all={all} />
    </div>
  );
}

function Overview(view: ViewProps) {
  return comparesFiles.value ? <AcrossFiles /> : dumps.value.length === 1 ? <OneMoment /> : <OverTime {...view} />;
}

registerView({ id: "overview", workspace: "heap", title: "Overview", Component: Overview, place: "main", order: 1 });
