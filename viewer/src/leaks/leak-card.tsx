import type { Leaks, Suspect } from "../api/questions";
import { count, counted, signedSize, size } from "../format";
import { Chart } from "../ui/chart";
import { Figure } from "../ui/controls";
import { Count, CreatorLink, ShortStack } from "../ui/names";
import { RED } from "../ui/palette";
import { SuspectCard } from "./suspect-card";

const nativeText = ({ native_bytes, native_grown_bytes }: Suspect) =>
  `${size(native_bytes)} (${signedSize(native_grown_bytes)})`;

/** Some leaks gain no objects, and their count would say that nothing grows. */
function growthText({ repeats, grows_in_size, instances, class: type, holder }: Suspect): string {
  if (repeats)
    return `The same objects are added again and again to ${holder}, so its array grows and no object is new.`;
  return grows_in_size
    ? `One ${type} grows in size, held by ${holder}.`
    : `${count(instances)} of ${type}, held by ${holder}`;
}

function Origin({
  suspect: { creator, allocation_stack: frames, samples, samples_at_stack },
  isSampled,
}: {
  suspect: Suspect;
  isSampled: boolean;
}) {
  return (
    <>
      <h4>Where it is made{frames.length > 0 && `, in ${count(samples_at_stack)} of ${counted(samples, "sample")}`}</h4>
      {creator && (
        <p>
          Created by <CreatorLink creator={creator} />
        </p>
      )}
      <ShortStack frames={frames} />
      {frames.length === 0 && (
        <p class="faint">
          {isSampled
            ? "None of its objects was sampled. A smaller --alloc takes more samples."
            : "Record with --alloc 512k to see where these are made."}
        </p>
      )}
    </>
  );
}

export function LeakCard({ suspect, rank, leaks }: { suspect: Suspect; rank: number; leaks: Leaks }) {
  const { history, keys } = suspect;
  const dump = leaks.files ? undefined : String(leaks.to);
  const moments =
    leaks.files && new Map(leaks.files.map(({ time_ms, name }, index) => [index + 1, { time_ms, label: name }]));
  return (
    <SuspectCard
      suspect={suspect}
      rank={rank}
      dump={dump}
      badge={<span class={`severity ${suspect.severity}`}>{suspect.severity} severity</span>}
      lines={[
        growthText(suspect),
        `${signedSize(suspect.bytes_per_hour)} an hour; retains ${size(suspect.retained_bytes)}; ${suspect.severity} severity`,
        ...(suspect.native_bytes > 0 ? [`${nativeText(suspect)} outside the heap`] : []),
        ...suspect.allocation_stack.map((frame) => `  at ${frame}`),
      ]}
      figures={
        <>
          <Figure label="Retains">{size(suspect.retained_bytes)}</Figure>
          {suspect.native_bytes > 0 && <Figure label="Outside the heap">{nativeText(suspect)}</Figure>}
          {suspect.grows_in_size ? (
            <Figure label={suspect.repeats ? "Repeats" : "Grows in size"}>
              {size(history[0]?.bytes ?? 0)} to {size(history.at(-1)?.bytes ?? 0)}
            </Figure>
          ) : (
            <Figure label="Instances">
              <Count value={suspect.instances} of={{ like: String(suspect.example_id), dump }} />
            </Figure>
          )}
          <Figure label="Each dump">{signedSize(suspect.bytes_per_dump)}</Figure>
          <Figure label="Each hour">{signedSize(suspect.bytes_per_hour)}</Figure>
          {!leaks.files && !suspect.grows_in_size && (
            <Figure label="Born in">{counted(suspect.generations, "dump")}</Figure>
          )}
          {keys && (
            <Figure label="Keys">
              {count(keys.kept)} kept, {count(keys.added)} added, {count(keys.removed)} removed
            </Figure>
          )}
        </>
      }
      beside={
        <Chart
          kind="lines"
          height={190}
          format={size}
          hidesLegend
          moments={moments}
          at={history.map((point) => point.dump)}
          series={[{ label: "Bytes", color: RED, values: history.map(({ bytes }) => bytes) }]}
        />
      }
    >
      {suspect.grows_in_size && <p class="outlook">{growthText(suspect)}</p>}
      <Origin suspect={suspect} isSampled={leaks.is_sampled} />
    </SuspectCard>
  );
}
