// Retained memory as boxes. Each is as wide as what its objects retain, and striped by when they were born.
import { useMemo, useState } from "preact/hooks";
import type { BirthBand, Branch, Branches } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { counted, percent, size, splitName } from "../format";
import { backend } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { DumpChoice } from "../ui/controls";
import { Link, Name, nameOf, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { birthColor } from "../ui/palette";

interface Box {
  row: number;
  branch: Branch;
  level: number;
  start: number;
  share: number;
}

/** A report has as many. */
const MOST_BRANCHES = "3000";
const LEVEL_HEIGHT = 26;
const NARROWEST = 0.003;
const NARROWEST_LABEL = 0.03;

/** The chosen branch fills the width, below those that lead to it. */
function boxesOf({ branches, bytes }: Branches, chosen: number): Box[] {
  const boxes: Box[] = [];
  for (let row = chosen, branch; (branch = branches[row - 1]); row = branch.parent)
    boxes.unshift({ row, branch, level: 0, start: 0, share: 1 });
  boxes.forEach((box, level) => (box.level = level));
  const whole = boxes.at(-1)?.branch.retained_bytes ?? bytes;
  const rooms = new Map([[boxes.at(-1)?.row ?? 0, { level: boxes.length, start: 0 }]]);
  branches.forEach((branch, index) => {
    const room = rooms.get(branch.parent);
    const share = branch.retained_bytes / whole;
    if (!room || share < NARROWEST) return;
    boxes.push({ row: index + 1, branch, share, ...room });
    rooms.set(index + 1, { level: room.level + 1, start: room.start });
    room.start += share;
  });
  return boxes;
}

function stripesOf({ bytes_by_band: bands, bytes }: Branch): string {
  let passed = 0;
  const stops = bands.map(
    (part, band) =>
      `${birthColor(band, bands.length)} ${(100 * passed) / (bytes || 1)}% ${(100 * (passed += part)) / (bytes || 1)}%`,
  );
  return `linear-gradient(to right, ${stops.join()})`;
}

const bandName = ({ born_from, born_to }: BirthBand) =>
  born_from === 1
    ? "Born before dump 1"
    : born_from === born_to
      ? `by dump ${born_from}`
      : `by dumps ${born_from}–${born_to}`;

function labelOf({ field, class: type, stands_for, name }: Branch): string {
  return type ? `${field ? `${field}: ` : ""}${stands_for ? "class " : ""}${splitName(stands_for ?? type)[1]}` : name;
}

function Details({ branch, answer }: { branch?: Branch; answer: Branches }) {
  if (!branch) return <p class="details faint">Point at a box to read it, and click to make it fill the width.</p>;
  const {
    id,
    class: type,
    stands_for,
    objects,
    retained_bytes,
    bytes,
    bytes_by_band: [old = 0],
  } = branch;
  const dump = String(answer.dump);
  return (
    <p class="details">
      <Name name={branch.name} /> retains {size(retained_bytes)}, {percent(retained_bytes, answer.bytes)} of the heap.{" "}
      {id && type && (
        <>
          It is{" "}
          <Link to="objects" params={{ like: String(id), class: type, dump }}>
            {counted(objects, "object")}
          </Link>
          {answer.bands.length > 1 && `, ${percent(bytes - old, bytes)} born since dump 1`}. The largest is{" "}
          <ObjectLink id={id} name={splitName(nameOf({ class: type, stands_for }))[1]} dump={dump} />.
        </>
      )}
    </p>
  );
}

function Icicle({ answer, params, setParams }: ViewProps & { answer: Branches }) {
  const chosen = answer.branches.findIndex(({ id }) => String(id ?? 0) === params.of) + 1;
  const boxes = useMemo(() => boxesOf(answer, chosen), [answer, chosen]);
  const [pointed, setPointed] = useState<Branch>();
  return (
    <>
      <Details branch={pointed ?? answer.branches[chosen - 1]} answer={answer} />
      {answer.bands.length > 1 && (
        <ul class="key">
          {answer.bands.map((band, index) => (
            <li>
              <i style={{ background: birthColor(index, answer.bands.length) }} />
              {bandName(band)}
            </li>
          ))}
        </ul>
      )}
      <div class="scroller">
        <div
          class="icicle"
          style={{ height: `${(Math.max(0, ...boxes.map(({ level }) => level)) + 1) * LEVEL_HEIGHT}px` }}
          onMouseLeave={() => setPointed(undefined)}
        >
          {boxes.map(({ row, branch, level, start, share }) => (
            <button
              key={row}
              style={{
                left: `${100 * start}%`,
                width: `${100 * share}%`,
                top: `${level * LEVEL_HEIGHT}px`,
                background: stripesOf(branch),
              }}
              aria-label={`${labelOf(branch)}, ${size(branch.retained_bytes)}`}
              aria-pressed={row === chosen}
              onMouseEnter={() => setPointed(branch)}
              onFocus={() => setPointed(branch)}
              onClick={() => setParams({ of: String(branch.id ?? 0) })}
            >
              {share > NARROWEST_LABEL && (
                <span>
                  {labelOf(branch)} · {size(branch.retained_bytes)}
                </span>
              )}
            </button>
          ))}
        </div>
      </div>
    </>
  );
}

function IcicleView(view: ViewProps) {
  const { params, setParams } = view;
  const found = useAnalysis("branches", { dump: params.dump, top: MOST_BRANCHES });
  return (
    <>
      <div class="toolbar">
        {!backend.isReport && (
          <DumpChoice
            label="Dump"
            unset="Latest"
            value={params.dump}
            onChange={(dump) => setParams({ dump, of: undefined })}
          />
        )}
        <button disabled={!params.of} onClick={() => setParams({ of: undefined })}>
          Whole heap
        </button>
        <span class="spacer" />
        <span class="faint">
          Each box holds those below it.
          {found.answer && found.answer.bands.length > 1 && " A leak is a band of young objects under an old holder."}
        </span>
      </div>
      <Await pending={found} what="Merging like objects">
        {(answer) => <Icicle answer={answer} {...view} />}
      </Await>
    </>
  );
}

registerView({ id: "icicle", workspace: "heap", title: "Icicle", Component: IcicleView, place: "main", order: 4.05 });
