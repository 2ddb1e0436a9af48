import type { Leaks } from "../api/questions";
import { counted, size } from "../format";
import { FoldedPath } from "../ui/names";
import { Notice } from "../ui/notice";
import { exhaustion, RESOURCES } from "./resources";

const HOUR_MS = 3_600_000;

function leakTitle({ suspects, row_count, duration_ms }: Leaks): string {
  const heap = suspects.reduce((sum, each) => sum + each.bytes_per_hour, 0);
  const native = suspects.reduce((sum, each) => sum + Math.max(0, each.native_grown_bytes), 0);
  const rate = heap + (duration_ms > 0 ? (native * HOUR_MS) / duration_ms : 0);
  const places = row_count > 1 ? ` in ${counted(row_count, "place")}, most of all here` : "";
  return `Leaking${rate > 0 ? ` ${size(rate)} an hour` : ""}${places}`;
}

function Outlook({ leaks }: { leaks: Leaks }) {
  const sentence = exhaustion(leaks);
  return sentence ? <p class="outlook">{sentence}</p> : null;
}

function whatRises({ resources }: Leaks): string {
  const titles = resources.filter(({ is_rising }) => is_rising).map(({ resource }) => RESOURCES[resource].title);
  return titles.length > 0 ? `Rising: ${titles.join(", ").toLowerCase()}.` : "";
}

export const rangeOf = ({ from, to, files }: Leaks) => `${files ? "files" : "dumps"} ${from} to ${to}`;

function nextStep({ files, out_of_memory_dump: dump }: Leaks): string {
  if (dump) return `The JVM ran out of memory at dump ${dump}.`;
  return files ? "Add later files." : "Record for longer.";
}

export function VerdictNotice({ leaks }: { leaks: Leaks }) {
  const range = rangeOf(leaks);
  const [first] = leaks.suspects;
  switch (leaks.verdict) {
    case "leak":
      return (
        <Notice tone="bad" title={leakTitle(leaks)}>
          {first && <FoldedPath path={first.folded_path} />}
          <Outlook leaks={leaks} />
        </Notice>
      );
    case "growing":
      return (
        <Notice tone="warning" title="Memory is growing">
          {whatRises(leaks)} Nothing in {range} is a suspect yet, but a leak is not ruled out. {nextStep(leaks)}
          <Outlook leaks={leaks} />
        </Notice>
      );
    case "steady":
      // Classes and resident memory may rise without changing the verdict.
      return (
        <Notice tone="good" title="No leak found">
          The live heap is steady over {range}. {whatRises(leaks)}
          <Outlook leaks={leaks} />
        </Notice>
      );
    case "unknown":
      return <Notice title="No verdict yet">From {range}, a leak cannot be told from a warm-up.</Notice>;
  }
}
