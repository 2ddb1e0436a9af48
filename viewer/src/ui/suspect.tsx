import type { Suspect } from "../api/questions";
import { count, counted, signedSize, size } from "../format";
import { info } from "../state/session";
import { Chart } from "./chart";
import { CopyButton, Figure } from "./controls";
import { ClassLink, CreatorLink, FoldedPath, HolderLink, Name, ObjectLink, Stack } from "./names";
import { RED } from "./palette";

const FRAMES_SHOWN = 6;

const nativeText = ({ native_bytes, native_grown_bytes }: Suspect) =>
  `${size(native_bytes)} (${signedSize(native_grown_bytes)})`;

function asText(suspect: Suspect): string {
  return [
    suspect.folded_path,
    suspect.text,
    `${count(suspect.instances)} of ${suspect.class}, held by ${suspect.holder}`,
    `${signedSize(suspect.bytes_per_hour)} an hour; retains ${size(suspect.retained_bytes)}; ${suspect.severity} severity`,
    ...(suspect.native_bytes > 0 ? [`${nativeText(suspect)} outside the heap`] : []),
    ...suspect.allocation_stack.map((frame) => `  at ${frame}`),
  ].join("\n");
}

function Origin({ frames }: { frames: string[] }) {
  const isSampled = (info.value?.properties.alloc ?? "off") !== "off";
  if (frames.length === 0) {
    return (
      <p class="faint">
        {isSampled
          ? "None of its objects was sampled. A smaller --alloc takes more samples."
          : "Record with --alloc 512k to see where these are made."}
      </p>
    );
  }
  return (
    <>
      <Stack frames={frames.slice(0, FRAMES_SHOWN)} />
      {frames.length > FRAMES_SHOWN && (
        <details>
          <summary>{counted(frames.length - FRAMES_SHOWN, "more frame")}</summary>
          <Stack frames={frames.slice(FRAMES_SHOWN)} />
        </details>
      )}
    </>
  );
}

export function SuspectCard({ suspect, rank }: { suspect: Suspect; rank: number }) {
  const { history } = suspect;
  return (
    <article class="card suspect">
      <header>
        <span class="rank">{rank}</span>
        <h3>
          <ClassLink name={suspect.class} />
        </h3>
        <span class="faint">held by</span>
        <HolderLink holder={suspect.holder} />
        <span class={`severity ${suspect.severity}`}>{suspect.severity} severity</span>
        <span class="spacer" />
        <span>
          Example <ObjectLink id={suspect.example_id} />
        </span>
        <CopyButton text={() => asText(suspect)} />
      </header>
      <div>
        <p class="diagnosis">{suspect.text}</p>
        <dl class="figures">
          <Figure label="Retains">{size(suspect.retained_bytes)}</Figure>
          {suspect.native_bytes > 0 && <Figure label="Outside the heap">{nativeText(suspect)}</Figure>}
          <Figure label="Instances">{count(suspect.instances)}</Figure>
          <Figure label="Each dump">{signedSize(suspect.bytes_per_dump)}</Figure>
          <Figure label="Each hour">{signedSize(suspect.bytes_per_hour)}</Figure>
          <Figure label="Born in">{counted(suspect.generations, "dump")}</Figure>
        </dl>
        <h4>Path from a root</h4>
        <FoldedPath path={suspect.folded_path} />
        <details>
          <summary>Every step</summary>
          <ol class="stack">
            {suspect.path.map((step) => (
              <li>
                <Name name={step} />
              </li>
            ))}
          </ol>
        </details>
        {suspect.other_holders.map((holder) => (
          <p>
            Also held through <HolderLink holder={holder} />
          </p>
        ))}
        {suspect.examples.length > 0 && <h4>Such as</h4>}
        <ul class="ties">
          {suspect.examples.map(({ id, key, value }) => (
            <li>
              <ObjectLink id={id} />{" "}
              <span class="value">{key === null || key === value ? value : `${key} ⇒ ${value}`}</span>
            </li>
          ))}
        </ul>
        <h4>Where it is made</h4>
        {suspect.creator && (
          <p>
            Created by <CreatorLink creator={suspect.creator} />
          </p>
        )}
        <Origin frames={suspect.allocation_stack} />
      </div>
      <Chart
        kind="lines"
        height={190}
        format={size}
        hidesLegend
        at={history.map(({ dump }) => dump)}
        series={[{ label: "Bytes", color: RED, values: history.map(({ bytes }) => bytes) }]}
      />
    </article>
  );
}
