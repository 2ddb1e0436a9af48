// What fills one dump.
import type { HeapSuspect, HeapSuspects } from "../api/questions";
import { count, size } from "../format";
import { Figure, Meter } from "../ui/controls";
import { ClassLink, Count, FoldedPath, HolderLink, Link, nameOf, ObjectLink, ShortStack } from "../ui/names";
import { Notice } from "../ui/notice";
import { SuspectCard } from "./suspect-card";

export function FillNotice({ answer }: { answer: HeapSuspects }) {
  const [first] = answer.suspects;
  return first ? (
    <Notice
      tone={answer.out_of_memory ? "bad" : "warning"}
      title={`${first.share_percent.toFixed(0)}% of this heap is held here`}
    >
      <FoldedPath path={first.folded_path} />
    </Notice>
  ) : (
    <Notice title="Nothing unusual fills this heap">
      {answer.largest_holder && (
        <>
          The largest holder is <HolderLink holder={answer.largest_holder} dump={String(answer.dump)} />, with{" "}
          {size(answer.largest_holder_bytes)}.{" "}
        </>
      )}
      One dump cannot rule out a leak.
    </Notice>
  );
}

function Card({ suspect, rank, dump }: { suspect: HeapSuspect; rank: number; dump: string }) {
  const { accumulation_point: point, made_of: parts } = suspect;
  return (
    <SuspectCard
      suspect={suspect}
      rank={rank}
      dump={dump}
      badge={<span class="severity">{suspect.share_percent.toFixed(0)}% of the heap</span>}
      lines={[
        `${count(suspect.instances)} of ${suspect.class}, held by ${suspect.holder}; retains ${size(suspect.retained_bytes)}`,
      ]}
      figures={
        <>
          <Figure label="Retains">{size(suspect.retained_bytes)}</Figure>
          {suspect.native_bytes > 0 && <Figure label="Outside the heap">{size(suspect.native_bytes)}</Figure>}
          <Figure label="Instances">
            <Count value={suspect.instances} of={{ like: String(suspect.example_id), dump }} />
          </Figure>
          {suspect.owners > 1 && <Figure label="Owners">{count(suspect.owners)}</Figure>}
        </>
      }
      beside={
        <div>
          {point && (
            <>
              <h4>Accumulates in</h4>
              <ObjectLink id={point.id} name={nameOf(point)} dump={dump} />
            </>
          )}
          <h4>Made of</h4>
          <table class="plain">
            {parts.map((part) => (
              <tr>
                <td class="wide">
                  <ClassLink name={part.class} dump={dump} />
                </td>
                <td class="number">
                  <Count value={part.objects} of={{ class: part.class, under: point && String(point.id), dump }} />
                </td>
                <td class="number">
                  {size(part.bytes)} <Meter fraction={part.bytes / suspect.retained_bytes} />
                </td>
              </tr>
            ))}
          </table>
        </div>
      }
    />
  );
}

export function HeapSuspectCards({ answer }: { answer: HeapSuspects }) {
  const { out_of_memory: thread, soft_holder, unreached_class, least_bytes } = answer;
  const dump = String(answer.dump);
  return (
    <>
      {answer.suspects.map((suspect, index) => (
        <Card suspect={suspect} rank={index + 1} dump={dump} />
      ))}
      {thread && (
        <section class="card">
          <h2>
            The thread{" "}
            <Link to="threads" params={{ name: thread.name, dump }}>
              {thread.name}
            </Link>{" "}
            ran out of memory
          </h2>
          <ShortStack frames={thread.stack} />
        </section>
      )}
      {soft_holder && answer.soft_bytes >= least_bytes && (
        <p>
          Soft references keep {size(answer.soft_bytes)} more, mostly in <HolderLink holder={soft_holder} dump={dump} />
          . The JVM frees that before it runs out.
        </p>
      )}
      {unreached_class && answer.unreached_bytes >= least_bytes && (
        <p>
          No strong path leads to {size(answer.unreached_bytes)} more, mostly{" "}
          <ClassLink name={unreached_class} dump={dump} />. That is garbage, unless the file lacks what holds it.
        </p>
      )}
    </>
  );
}
