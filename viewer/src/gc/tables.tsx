import type { GcGroup, GcLog } from "../api/questions";
import { count, fineDuration, size } from "../format";
import { Meter } from "../ui/controls";

const MEASURES = {
  before: "Before collection",
  after: "After collection",
  committed: "Committed",
  after_concurrent: "After concurrent collection",
  after_full: "After full collection",
};

function FigureTable({ title, columns, rows }: { title: string; columns: string[]; rows: string[][] }) {
  if (rows.length === 0) return null;
  return (
    <section class="card scrolls">
      <h2>{title}</h2>
      <table class="plain">
        <tr>
          <td />
          {columns.map((column) => (
            <th class="number">{column}</th>
          ))}
        </tr>
        {rows.map((cells) => (
          <tr>
            {cells.map((cell, column) => (
              <td class={column === 0 ? "wide" : "number"}>{cell}</td>
            ))}
          </tr>
        ))}
      </table>
    </section>
  );
}

function Groups({ title, groups }: { title: string; groups: GcGroup[] }) {
  const rows = groups
    .toSorted((a, b) => (b.total_ms ?? 0) - (a.total_ms ?? 0))
    .map((group) => [
      group.cause ? `${group.kind}: ${group.cause}` : group.kind,
      count(group.count),
      ...[group.total_ms, group.mean_ms, group.p99_ms, group.max_ms].map((ms) =>
        ms === undefined ? "" : fineDuration(ms),
      ),
    ]);
  return <FigureTable title={title} columns={["Count", "Total", "Mean", "99%", "Longest"]} rows={rows} />;
}

function Histogram({ bands }: { bands: GcLog["pause_histogram"] }) {
  if (bands.length === 0) return null;
  const tallest = Math.max(...bands.map((band) => band.count));
  return (
    <section class="card">
      <h2>How long the pauses were</h2>
      <table class="plain bands">
        {bands.map((band) => (
          <tr>
            <td class="number">
              {band.below_ms ? `below ${fineDuration(band.below_ms)}` : `from ${fineDuration(band.from_ms)}`}
            </td>
            <td class="number">{count(band.count)}</td>
            <td class="wide">
              <Meter fraction={band.count / tallest} />
            </td>
          </tr>
        ))}
      </table>
    </section>
  );
}

export function GcTables({ log }: { log: GcLog }) {
  const heap = Object.entries(MEASURES).flatMap(([key, title]) => {
    const bytes = log.heap[key];
    return bytes ? [[title, ...[bytes.min_bytes, bytes.mean_bytes, bytes.max_bytes, bytes.last_bytes].map(size)]] : [];
  });
  return (
    <>
      <div class="pair">
        <FigureTable title="Heap" columns={["Least", "Mean", "Most", "Last"]} rows={heap} />
        <Histogram bands={log.pause_histogram} />
      </div>
      <Groups title="Pauses" groups={log.pauses} />
      <Groups title="Stalls of single threads" groups={log.stalls} />
      <Groups title="Concurrent cycles" groups={log.cycles} />
      <Groups title="Concurrent phases" groups={log.concurrent} />
    </>
  );
}
