import type { DuplicateString, SparseCollections } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, percent, size } from "../format";
import { useAnalysis } from "../state/use-analysis";
import { Choice, DumpChoice } from "../ui/controls";
import { ClassLink, HolderLink, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

const ROWS_SHOWN = 1000;

function sharedColumns<Row extends DuplicateString | SparseCollections>(dump?: string): Column<Row>[] {
  return [
    { title: "Held by", key: (row) => row.holder, cell: (row) => <HolderLink holder={row.holder} dump={dump} /> },
    figures("Wasted", (row) => row.wasted_bytes, size),
    { title: "Example", width: 104, cell: (row) => <ObjectLink id={row.example_id} dump={dump} /> },
  ];
}

const stringColumns = (dump?: string): Column<DuplicateString>[] => [
  {
    title: "Text",
    key: (row) => row.text,
    cell: (row) => <span class="name">{`"${row.text}"${row.whole ? "" : "…"}`}</span>,
  },
  ...sharedColumns<DuplicateString>(dump),
  figures("Copies", (row) => row.copies, count),
];

const collectionColumns = (dump?: string): Column<SparseCollections>[] => [
  { title: "Class", key: (row) => row.class, cell: (row) => <ClassLink name={row.class} dump={dump} /> },
  ...sharedColumns<SparseCollections>(dump),
  figures("Collections", (row) => row.collections, count),
  figures("Empty", (row) => row.empty, count),
  figures(
    "Slots used",
    (row) => row.used_slots / row.slots,
    (share) => percent(share, 1),
  ),
];

function WastePage({ params: { dump, of = "strings", sort = "-Wasted" }, setParams }: ViewProps) {
  const found = useAnalysis("waste", { dump, top: String(ROWS_SHOWN) });
  const order = { sort, onSort: (chosen: string) => setParams({ sort: chosen }), empty: "There are none." };
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Show"
          value={of}
          options={[
            ["strings", "Duplicate strings"],
            ["collections", "Mostly empty collections"],
          ]}
          onChange={(chosen) => setParams({ of: chosen, sort: undefined })}
        />
        <DumpChoice label="Dump" unset="Latest" value={dump} onChange={(chosen) => setParams({ dump: chosen })} />
      </div>
      <Await pending={found} what="Comparing strings">
        {(waste) => (
          <>
            <p class="hint">
              Duplicate strings waste {size(waste.string_bytes)}, and mostly empty collections{" "}
              {size(waste.collection_bytes)}.
              {Math.max(waste.strings.length, waste.collections.length) === ROWS_SHOWN &&
                ` The largest ${count(ROWS_SHOWN)} are listed.`}
            </p>
            {of === "strings" ? (
              <Table rows={waste.strings} columns={stringColumns(dump)} {...order} />
            ) : (
              <Table rows={waste.collections} columns={collectionColumns(dump)} {...order} />
            )}
          </>
        )}
      </Await>
    </>
  );
}

registerView({
  id: "waste",
  workspace: "heap",
  title: "Waste",
  Component: WastePage,
  place: "main",
  order: 4.2,
  reads: "values",
  needsServer: true,
});
