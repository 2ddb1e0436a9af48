import { useMemo } from "preact/hooks";
import { withKeys } from "../api/optional-keys";
import type { GcLog } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, duration, fineDuration, size } from "../format";
import { axisOf, type Range } from "../gc/axis";
import { GcPlots } from "../gc/plots";
import { withEdges } from "../gc/points";
import { GcTables } from "../gc/tables";
import { backend, dumpCount, info, logVersion } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { Figure } from "../ui/controls";
import { Await, Notice } from "../ui/notice";

const VERDICTS = {
  unknown: { tone: "plain", title: "No trend to show" },
  steady: { tone: "good", title: "The heap has settled" },
  rising_unproven: { tone: "warning", title: "The heap may be growing" },
  rising: { tone: "bad", title: "The heap keeps growing" },
  exhausted: { tone: "bad", title: "The heap is exhausted" },
} as const;

function Headlines({ log }: { log: GcLog }) {
  const figure = (label: string, value: number | undefined, format: (value: number) => string) =>
    value !== undefined && <Figure label={label}>{format(value)}</Figure>;
  return (
    <dl class="figures headlines">
      {log.collector && <Figure label="Collector">{log.collector}</Figure>}
      {figure("Over", log.running_ms, duration)}
      {log.runs > 1 && figure("Runs", log.runs, count)}
      {figure("Throughput", log.throughput_percent, (share) => `${share.toFixed(share > 99.9 ? 4 : 2)}%`)}
      {figure("Pauses", log.pause_count, count)}
      {figure("Longest", log.pause_max_ms, fineDuration)}
      {figure(
        "Allocation",
        log.allocation_bytes_per_s,
        (rate) => `${log.allocation_is_lower_bound ? "≥ " : ""}${size(rate)}/s`,
      )}
    </dl>
  );
}

function Log({ whole, params, setParams }: ViewProps & { whole: GcLog }) {
  const axis = useMemo(() => axisOf(whole, info.value), [whole, info.value]);
  const chosen: Range = [Number(params.from), Number(params.to)];
  const isZoomed = chosen[0] < chosen[1];
  const readsAgain = isZoomed && !backend.isReport && whole.from_s !== undefined;
  const [from, to] = chosen.map((seconds) => `${Math.max(0, Math.round(seconds * 1000))}ms`);
  const part = useAnalysis("gclog", readsAgain ? { from, to } : {}, logVersion);
  const log = (!part.failure && part.answer) || whole;
  const chart = useMemo(() => {
    const { chart: own } = withKeys(log, "chart");
    return readsAgain && log !== whole ? withEdges(own, withKeys(whole, "chart").chart, chosen) : own;
  }, [log, whole]);
  const zoom = (range?: Range) => setParams({ from: range?.[0].toFixed(3), to: range?.[1].toFixed(3) });
  const scope = !isZoomed
    ? "Drag to zoom."
    : !readsAgain || part.failure
      ? "The figures are of the whole log."
      : part.answer
        ? "The figures are of this stretch."
        : "Reading this stretch…";
  return (
    <>
      <div class="verdict">
        <Notice {...VERDICTS[whole.trend.verdict]}>{whole.trend.text}</Notice>
        <Headlines log={log} />
      </div>
      <section class="card gc">
        <header>
          <h2>
            Collections <small>{scope}</small>
            {chart.is_merged && <small>Neighbours are merged, and their extremes kept.</small>}
          </h2>
          <button disabled={!isZoomed} onClick={() => zoom()}>
            Zoom out
          </button>
        </header>
        <GcPlots points={chart} axis={axis} range={isZoomed ? chosen : axis.whole} onZoom={zoom} />
        {dumpCount.value > 0 && axis.dumps.length === 0 && (
          <p class="faint">No dump is marked: the log is from another time, or needs the time decorator.</p>
        )}
      </section>
      <GcTables log={log} />
      {whole.unknown_lines > 0 && (
        <p class="faint">
          {counted(whole.unknown_lines, "line")} not understood; heaplapse gclog --unknown lists them.
        </p>
      )}
    </>
  );
}

function GcView(props: ViewProps) {
  const whole = useAnalysis("gclog", {}, logVersion);
  return (
    <div class="page">
      <Await pending={whole} what="Reading the GC log">
        {(log) => <Log whole={log} {...props} />}
      </Await>
    </div>
  );
}

registerView({
  id: "gc",
  workspace: "heap",
  title: "GC log",
  Component: GcView,
  place: "main",
  order: 4.5,
  reads: "log",
});
