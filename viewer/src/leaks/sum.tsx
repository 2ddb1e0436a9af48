// The growth of the live heap as a sum, and the course of what lies outside it.
import type { ComponentChildren } from "preact";
import type { HolderGrowth, Leaks } from "../api/questions";
import { count, counted, signedSize, size } from "../format";
import { ClassLink, HolderLink } from "../ui/names";
import { outsideTheHeap, RESOURCES } from "./resources";
import { rangeOf } from "./verdict";

const JUDGEMENTS: Record<HolderGrowth["judgement"], string> = {
  leak: "leaks",
  ignored: "an accepted leak",
  trifle: "rising, but by too little to matter",
  fluctuating: "goes up and down",
  shrank: "shrank",
  levelled_off: "has levelled off",
  slowing: "is slowing down",
  unclear: "too early to tell",
  bounded: "fills room that is fixed",
  class_loading: "classes that load as they are needed",
  awaits_collection: "goes when its references are cleared",
  moved: "takes in objects from elsewhere",
  follows_keys: "a weak map that follows its keys",
};

// The command folds by the same measures, so that both show the same lines.
const MOST_LINES = 8;
const LEAST_SHARE = 1 / 50;
const LEAST_BYTES = 1024;

const total = (holders: HolderGrowth[], of: (holder: HolderGrowth) => number) =>
  holders.reduce((sum, holder) => sum + of(holder), 0);
const change = (holder: HolderGrowth) => Math.abs(holder.grown_bytes) + Math.abs(holder.native_grown_bytes);

function isWorthALine(holder: HolderGrowth, all: HolderGrowth[]): boolean {
  const larger = all.filter((other) => change(other) > change(holder)).length;
  if (holder.judgement === "leak" || holder.judgement === "ignored") return larger < 2 * MOST_LINES;
  const least = Math.max(total(all, change) * LEAST_SHARE, LEAST_BYTES);
  return holder.judgement !== "trifle" && larger < MOST_LINES && change(holder) >= least;
}

interface TermProps {
  heap: number;
  native?: number;
  remark?: string;
  look?: string;
  children: ComponentChildren;
}

function Term({ heap, native = 0, remark, look, children }: TermProps) {
  return (
    <tr class={look}>
      <td class="number">{signedSize(heap)}</td>
      <td class="wide">
        {children} <span class="remark">{remark}</span>
        {native !== 0 && <div>and {signedSize(native)} outside the heap</div>}
      </td>
    </tr>
  );
}

function Folded({ holders, noun, remark }: { holders: HolderGrowth[]; noun: string; remark?: string }) {
  if (holders.length === 0) return null;
  return (
    <Term
      heap={total(holders, (holder) => holder.grown_bytes)}
      native={total(holders, (holder) => holder.native_grown_bytes)}
      remark={remark}
    >
      {counted(holders.length, noun)}
    </Term>
  );
}

export function GrowthByHolder({ leaks }: { leaks: Leaks }) {
  const { holders } = leaks;
  const shown = holders.filter((holder) => isWorthALine(holder, holders));
  const trifles = holders.filter(({ judgement }) => judgement === "trifle");
  const others = holders.filter((holder) => !shown.includes(holder) && !trifles.includes(holder));
  const heap = leaks.resources.find(({ resource }) => resource === "heap");
  return (
    <section class="card sum">
      <h2>
        Growth by holder <small>of the live heap, in {rangeOf(leaks)}</small>
      </h2>
      <table class="plain">
        {shown.map(({ holder, judgement, grown_bytes, native_grown_bytes }) => (
          <Term
            heap={grown_bytes}
            native={native_grown_bytes}
            remark={JUDGEMENTS[judgement]}
            look={judgement === "leak" ? "leaks" : undefined}
          >
            <HolderLink holder={holder} dump={leaks.files ? undefined : String(leaks.to)} />
          </Term>
        ))}
        <Folded holders={trifles} noun="trifle" remark={JUDGEMENTS.trifle} />
        <Folded holders={others} noun="smaller change" />
        <Term heap={leaks.unexplained_bytes}>Unexplained</Term>
        <Term heap={leaks.grown_bytes} look="whole" remark={heap && `from ${size(heap.first)} to ${size(heap.last)}`}>
          In all
        </Term>
      </table>
    </section>
  );
}

function NativeAdvice({ leaks }: { leaks: Leaks }) {
  return (
    <>
      <p>Resident memory is rising that the heap, buffers and Metaspace do not explain.</p>
      {leaks.with_cleaners.map(({ class: type, objects }) => (
        <p>
          {count(objects)} new <ClassLink name={type} /> objects have a cleaner or a finalizer, and may own it: close
          them after use.
        </p>
      ))}
      <p>
        Next, start the JVM with <span class="name">-XX:NativeMemoryTracking=summary</span> and compare two runs of{" "}
        <span class="name">jcmd PID VM.native_memory</span>. If that does not grow, a native library or malloc holds it.
      </p>
    </>
  );
}

export function Outside({ leaks }: { leaks: Leaks }) {
  const courses = outsideTheHeap(leaks);
  if (courses.length === 0) return null;
  const rising = courses.filter(({ is_rising }) => is_rising).map(({ resource }) => resource);
  return (
    <section class="card outside">
      <h2>Outside the heap</h2>
      <table class="plain">
        <tr>
          <td />
          {["First", "Last", "Limit"].map((title) => (
            <th class="number">{title}</th>
          ))}
        </tr>
        {courses.map(({ resource, first, last, limit, is_rising }) => (
          <tr class={is_rising ? "rising" : undefined}>
            <td class="wide">
              {RESOURCES[resource].title} {is_rising && <span class="remark">rising</span>}
            </td>
            {[first, last, limit].map((amount) => (
              <td class="number">{amount !== undefined && RESOURCES[resource].format(amount)}</td>
            ))}
          </tr>
        ))}
      </table>
      {rising.includes("descriptors") && (
        <p>
          Files or sockets are opened and not closed. <span class="name">ls -l /proc/PID/fd</span> shows which.
        </p>
      )}
      {rising.includes("native") && <NativeAdvice leaks={leaks} />}
    </section>
  );
}
