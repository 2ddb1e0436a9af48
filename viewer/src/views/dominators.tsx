import type { Dominators, Retainer, RetainingGroup } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, percent, size, splitName } from "../format";
import { More, TreeHeading, TreeRow } from "../inspector/tree";
import { useAnalysis } from "../state/use-analysis";
import { Choice, DumpChoice, Meter } from "../ui/controls";
import { ClassLink, Count, Link, nameOf, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

const FIRST_ROWS = 50;
const MOST_GROUPS = "5000";

const Share = ({ part, whole }: { part: number; whole: number }) => (
  <>
    {percent(part, whole)} <Meter fraction={part / whole} />
  </>
);

/** Without its class, which the row above names. */
const shortField = (field: string) => /\[\d+\]$|[^.]*$/.exec(splitName(field)[1].replace(/.*(?=\[\d+\]$)/, ""))?.[0];

function remarks({ thread, strong, soft_bytes, native_bytes }: Retainer): string {
  return [
    thread,
    !strong && "no strong path",
    soft_bytes > 0 && `${size(soft_bytes)} more softly`,
    native_bytes > 0 && `${size(native_bytes)} outside the heap`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The ids of the open rows are in the URL, so that a link shows the same tree. */
function Row({ object, whole, params, setParams }: ViewProps & { object: Retainer; whole: number }) {
  const id = String(object.id);
  const opened = params.open?.split(".").filter(Boolean) ?? [];
  const toggle = (isOpen: boolean) =>
    setParams({ open: (isOpen ? [...opened, id] : opened.filter((each) => each !== id)).join(".") });
  return (
    <TreeRow
      isOpen={opened.includes(id)}
      onToggle={object.retained_bytes > object.bytes ? toggle : undefined}
      title={
        <>
          {object.field && (
            <span class="label" title={object.field}>
              {shortField(object.field)}
            </span>
          )}
          <ObjectLink id={object.id} name={nameOf(object)} dump={params.dump} />
          <span class="faint">{remarks(object)}</span>
        </>
      }
      figures={[
        size(object.bytes),
        <Link to="objects" params={{ under: id, dump: params.dump }}>
          {size(object.retained_bytes)}
        </Link>,
        <Share part={object.retained_bytes} whole={whole} />,
      ]}
    >
      <Level under={id} from={0} params={params} setParams={setParams} />
    </TreeRow>
  );
}

function Level({ under, from, ...view }: ViewProps & { under?: string; from: number }) {
  const top = Math.max(FIRST_ROWS, 4 * from);
  const level = useAnalysis("dominators", { dump: view.params.dump, under, direct: "on", top: String(top) });
  return (
    <Await pending={level} what="Working out retained sizes">
      {({ objects = [], bytes, row_count = 0 }) => (
        <>
          {row_count === 0 && <p class="hint">It keeps nothing else alive.</p>}
          {objects.slice(from).map((object) => (
            <Row key={object.id} object={object} whole={bytes} {...view} />
          ))}
          <More left={row_count - top}>
            <Level under={under} from={top} {...view} />
          </More>
        </>
      )}
    </Await>
  );
}

function columnsOf(answer: Dominators, { dump, under }: ViewProps["params"]): Column<RetainingGroup>[] {
  const loaderCell = (row: RetainingGroup) =>
    row.loader_id ? <ObjectLink id={row.loader_id} name={row.class} dump={dump} /> : row.class;
  return [
    {
      title: answer.loaders ? "Loader" : "Class",
      key: (row) => row.class,
      cell: answer.loaders ? loaderCell : (row) => <ClassLink name={row.class} dump={dump} />,
    },
    figures("Retained", (row) => row.retained_bytes, size),
    { title: "Share", width: 140, cell: (row) => <Share part={row.retained_bytes} whole={answer.bytes} /> },
    {
      title: "Objects",
      width: 104,
      key: (row) => row.objects,
      cell: (row) => <Count value={row.objects} of={answer.classes && { class: row.class, dump, under }} />,
    },
    figures("Own size", (row) => row.bytes, size),
  ];
}

function Groups({ params, setParams }: ViewProps) {
  const { dump, under, by } = params;
  const groups = useAnalysis("dominators", { dump, under, by, top: MOST_GROUPS });
  return (
    <Await pending={groups} what="Working out retained sizes">
      {(answer) => (
        <Table
          rows={answer.classes ?? answer.loaders ?? []}
          columns={columnsOf(answer, params)}
          sort={params.sort ?? "-Retained"}
          onSort={(sort) => setParams({ sort })}
        />
      )}
    </Await>
  );
}

function DominatorView(view: ViewProps) {
  const { params, setParams } = view;
  const { dump, under, by = "object" } = params;
  return (
    <>
      <div class="toolbar">
        <DumpChoice label="Dump" unset="Latest" value={dump} onChange={(chosen) => setParams({ dump: chosen })} />
        <Choice
          label="By"
          value={by}
          options={[
            ["object", "Object"],
            ["class", "Class"],
            ["loader", "Loader"],
          ]}
          onChange={(chosen) => setParams({ by: chosen })}
        />
        {under && (
          <span>
            <Link to="dominators" params={{ dump, by }}>
              Whole heap
            </Link>{" "}
            › what <ObjectLink id={Number(under)} dump={dump} /> retains
          </span>
        )}
        <span class="spacer" />
        <span class="faint">
          {by === "object"
            ? "Below each row is what would be freed with it."
            : `At most ${count(Number(MOST_GROUPS))} rows.`}
        </span>
      </div>
      {by === "object" ? (
        <div class="tree scroller shares">
          <TreeHeading title="Object" figures={["Own size", "Retained", "Share"]} />
          <Level key={under} under={under} from={0} {...view} />
        </div>
      ) : (
        <Groups {...view} />
      )}
    </>
  );
}

registerView({
  id: "dominators",
  workspace: "heap",
  title: "Dominators",
  Component: DominatorView,
  place: "main",
  order: 4,
  needsServer: true,
});
