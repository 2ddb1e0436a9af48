import type { DuplicateClass, Loader } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, size } from "../format";
import { useAnalysis } from "../state/use-analysis";
import { Choice, DumpChoice } from "../ui/controls";
import { ClassLink, FoldedPath, HolderLink, Link, nameOf, ObjectLink } from "../ui/names";
import { Await, Notice } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

const ROWS = 2000;
const MOST_NOTICES = 2;

const loaderLink = (id: number, dump?: string, name?: string) =>
  id ? <ObjectLink id={id} name={name} dump={dump} /> : "boot";

const loaderColumns = (dump?: string): Column<Loader>[] => [
  {
    title: "Loader",
    key: (row) => row.class,
    cell: (row) => (
      <>
        {loaderLink(row.id, dump, row.class)} {row.name} {row.is_stopped && <span class="severity high">stopped</span>}
        {!row.strong && <span class="faint"> no strong path</span>}
      </>
    ),
  },
  {
    title: "Held by",
    key: (row) => row.pinned_by?.holder ?? "",
    cell: ({ pinned_by }) => pinned_by && <HolderLink holder={pinned_by.holder} dump={dump} />,
  },
  { title: "Parent", width: 104, cell: (row) => row.id !== 0 && loaderLink(row.parent_id, dump) },
  {
    title: "Classes",
    width: 90,
    key: (row) => row.classes,
    cell: (row) => (
      <Link to="classes" params={{ dump, loader: String(row.id) }}>
        {count(row.classes)}
      </Link>
    ),
  },
  figures("Objects", (row) => row.objects, count),
  figures("Retained", (row) => row.retained_bytes, size),
];

const duplicateColumns = (dump?: string): Column<DuplicateClass>[] => [
  { title: "Class", key: (row) => row.class, cell: (row) => <ClassLink name={row.class} dump={dump} /> },
  { title: "Loaders", cell: (row) => row.loader_ids.map((id) => <>{loaderLink(id, dump)} </>) },
  figures("Copies", (row) => row.copies, count),
];

function Pinned({ loader: { id, retained_bytes, pinned_by: pin }, dump }: { loader: Loader; dump?: string }) {
  return pin ? (
    <Notice tone="bad" title={`A stopped application still retains ${size(retained_bytes)}`}>
      <HolderLink holder={pin.holder} dump={dump} /> holds <ObjectLink id={pin.id} name={nameOf(pin)} dump={dump} />
      {pin.thread && ` in the thread ${pin.thread}`}, and so its loader <ObjectLink id={id} dump={dump} />.
      <FoldedPath path={pin.folded_path} />
    </Notice>
  ) : null;
}

function LoaderView({ params: { dump, of = "loaders", sort }, setParams }: ViewProps) {
  const found = useAnalysis("loaders", { dump, top: String(ROWS) });
  const order = { sort, onSort: (chosen: string) => setParams({ sort: chosen }) };
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Show"
          value={of}
          options={[
            ["loaders", "Class loaders"],
            ["duplicates", "Classes defined twice"],
          ]}
          onChange={(chosen) => setParams({ of: chosen, sort: undefined })}
        />
        <DumpChoice label="Dump" unset="Latest" value={dump} onChange={(chosen) => setParams({ dump: chosen })} />
      </div>
      <Await pending={found} what="Finding the loaders">
        {(answer) => (
          <>
            {answer.loaders
              .filter(({ is_stopped }) => is_stopped)
              .slice(0, MOST_NOTICES)
              .map((loader) => (
                <Pinned loader={loader} dump={dump} />
              ))}
            <p class="hint">
              {counted(answer.row_count, "loader")}; {count(answer.duplicate_count)} of their classes are defined more
              than once.
              {Math.max(answer.row_count, answer.duplicate_count) > ROWS && ` The first ${count(ROWS)} are listed.`}
            </p>
            {of === "loaders" ? (
              <Table rows={answer.loaders} columns={loaderColumns(dump)} {...order} />
            ) : (
              <Table
                rows={answer.duplicate_classes}
                columns={duplicateColumns(dump)}
                empty="No class is defined twice."
                {...order}
              />
            )}
          </>
        )}
      </Await>
    </>
  );
}

registerView({
  id: "loaders",
  workspace: "heap",
  title: "Loaders",
  Component: LoaderView,
  place: "main",
  order: 4.15,
  needsServer: true,
});
