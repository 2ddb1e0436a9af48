import { useMemo, useState } from "preact/hooks";
import type { Params } from "../api/backend";
import type { Dominators, Retainer, RetainingGroup } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, percent, size } from "../format";
import { goTo } from "../state/route";
import { useAnalysis } from "../state/use-analysis";
import { Choice, DumpChoice, Meter } from "../ui/controls";
import { branchesOf, Icicle, type Branch } from "../ui/icicle";
import { ClassLink, Link, nameOf, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

type Row = Branch & { depth: number; isOpen: boolean };

const LARGEST = 2000;
const OPEN_FROM_SHARE = 0.2;
const OPEN_TO_DEPTH = 8;

function shareColumn<T>(retained: (row: T) => number, whole: number): Column<T> {
  return {
    title: "Share",
    width: 140,
    cell: (row) => (
      <>
        {percent(retained(row), whole)} <Meter fraction={retained(row) / whole} />
      </>
    ),
  };
}

function rowsOf(tops: Branch[], whole: number, toggled: Set<number>): Row[] {
  const rows: Row[] = [];
  const add = (branch: Branch, depth: number) => {
    const opensByItself =
      depth < OPEN_TO_DEPTH && (branch.children[0]?.object.retained_bytes ?? 0) >= whole * OPEN_FROM_SHARE;
    const isOpen = opensByItself !== toggled.has(branch.object.id);
    rows.push({ ...branch, depth, isOpen });
    if (isOpen) for (const child of branch.children) add(child, depth + 1);
  };
  for (const top of tops) add(top, 0);
  return rows;
}

function Tree({ objects, heapBytes, params }: { objects: Retainer[]; heapBytes: number; params: Params }) {
  const { dump, under } = params;
  const tops = useMemo(() => branchesOf(objects), [objects]);
  const whole = under ? tops.reduce((sum, top) => sum + top.object.retained_bytes, 0) : heapBytes;
  const [toggled, setToggled] = useState(new Set<number>());
  const toggle = (id: number) => {
    const next = new Set(toggled);
    if (!next.delete(id)) next.add(id);
    setToggled(next);
  };
  const objectCell = ({ object, children, depth, isOpen }: Row) => (
    <span style={{ paddingLeft: `${16 * depth}px` }}>
      <button
        class="twisty"
        aria-label="Open or close"
        aria-expanded={isOpen}
        disabled={children.length === 0}
        onClick={() => toggle(object.id)}
      />
      <ObjectLink id={object.id} name={nameOf(object)} dump={dump} />
      {!object.strong && <span class="faint"> no strong path</span>}
    </span>
  );
  const columns: Column<Row>[] = [
    { title: "Object", cell: objectCell },
    figures("Retained", (row) => row.object.retained_bytes, size),
    shareColumn((row) => row.object.retained_bytes, heapBytes),
    figures("Own size", (row) => row.object.bytes, size),
    {
      title: "",
      width: 90,
      cell: ({ object }) =>
        object.retained_bytes > object.bytes && (
          <Link to="dominators" params={{ dump, under: String(object.id) }}>
            Descend
          </Link>
        ),
    },
  ];
  const pick = (object: Retainer) =>
    object.retained_bytes > object.bytes
      ? goTo("dominators", { dump, under: String(object.id) })
      : goTo("object", { id: String(object.id), dump });
  return (
    <>
      <Icicle tops={tops} whole={whole} onPick={pick} />
      <Table rows={rowsOf(tops, whole, toggled)} columns={columns} empty="It keeps nothing else alive." />
    </>
  );
}

function Groups({ answer, params, setParams }: ViewProps & { answer: Dominators }) {
  const { dump } = params;
  const loaderCell = (row: RetainingGroup) =>
    row.loader_id ? <ObjectLink id={row.loader_id} name={row.class} dump={dump} /> : row.class;
  const columns: Column<RetainingGroup>[] = [
    {
      title: answer.loaders ? "Loader" : "Class",
      key: (row) => row.class,
      cell: answer.loaders ? loaderCell : (row) => <ClassLink name={row.class} dump={dump} />,
    },
    figures("Retained", (row) => row.retained_bytes, size),
    shareColumn((row) => row.retained_bytes, answer.bytes),
    figures("Objects", (row) => row.objects, count),
    figures("Own size", (row) => row.bytes, size),
  ];
  return (
    <Table
      rows={answer.classes ?? answer.loaders ?? []}
      columns={columns}
      sort={params.sort ?? "-Retained"}
      onSort={(sort) => setParams({ sort })}
    />
  );
}

function DominatorView({ params, setParams }: ViewProps) {
  const { dump, under, by } = params;
  const dominators = useAnalysis("dominators", { dump, under, by, top: String(LARGEST) });
  return (
    <>
      <div class="toolbar">
        <DumpChoice label="Dump" unset="Latest" value={dump} onChange={(chosen) => setParams({ dump: chosen })} />
        <Choice
          label="By"
          value={by ?? "object"}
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
        <span class="faint">The {count(LARGEST)} largest. Descend for more.</span>
      </div>
      <Await pending={dominators} what="Working out retained sizes">
        {(answer) =>
          answer.objects ? (
            <Tree key={under} objects={answer.objects} heapBytes={answer.bytes} params={params} />
          ) : (
            <Groups answer={answer} params={params} setParams={setParams} />
          )
        }
      </Await>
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
