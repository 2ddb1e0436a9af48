import type { DuplicateString, SparseCollections, Waste, WastefulGroup } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, percent, size } from "../format";
import { useAnalysis } from "../state/use-analysis";
import { Choice, DumpChoice } from "../ui/controls";
import { ClassLink, Count, HolderLink, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

const ROWS_SHOWN = 1000;

const KINDS = {
  strings: { title: "Duplicate strings", bytes: "string_bytes" },
  collections: { title: "Mostly empty collections", bytes: "collection_bytes" },
  duplicate_arrays: { title: "Duplicate arrays", bytes: "duplicate_array_bytes" },
  sparse_arrays: { title: "Mostly empty arrays", bytes: "sparse_array_bytes" },
  boxes: { title: "Boxed numbers", bytes: "box_bytes" },
} as const;

type Kind = keyof typeof KINDS;

function sharedColumns<Row extends DuplicateString | SparseCollections | WastefulGroup>(dump?: string): Column<Row>[] {
  return [
    { title: "Held by", key: (row) => row.holder, cell: (row) => <HolderLink holder={row.holder} dump={dump} /> },
    figures("Wasted", (row) => row.wasted_bytes, size),
    { title: "Example", width: 104, cell: (row) => <ObjectLink id={row.example_id} dump={dump} /> },
  ];
}

function classColumns<Row extends SparseCollections | WastefulGroup>(
  objects: (row: Row) => number,
  dump?: string,
): Column<Row>[] {
  return [
    { title: "Class", key: (row) => row.class, cell: (row) => <ClassLink name={row.class} dump={dump} /> },
    ...sharedColumns<Row>(dump),
    {
      title: "Objects",
      width: 104,
      key: objects,
      cell: (row) => <Count value={objects(row)} of={{ class: row.class, holder: row.holder, dump }} />,
    },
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
  ...classColumns<SparseCollections>((row) => row.collections, dump),
  figures("Empty", (row) => row.empty, count),
  figures(
    "Slots used",
    (row) => row.used_slots / row.slots,
    (share) => percent(share, 1),
  ),
];

function Rows({
  waste,
  kind,
  params: { dump, sort = "-Wasted" },
  setParams,
}: ViewProps & { waste: Waste; kind: Kind }) {
  const order = { sort, onSort: (chosen: string) => setParams({ sort: chosen }), empty: "There are none." };
  if (kind === "strings") return <Table rows={waste.strings} columns={stringColumns(dump)} {...order} />;
  if (kind === "collections") return <Table rows={waste.collections} columns={collectionColumns(dump)} {...order} />;
  return <Table rows={waste[kind]} columns={classColumns<WastefulGroup>((row) => row.objects, dump)} {...order} />;
}

function WastePage(view: ViewProps) {
  const { params, setParams } = view;
  const kind = (Object.keys(KINDS) as Kind[]).find((each) => each === params.of) ?? "strings";
  const found = useAnalysis("waste", { dump: params.dump, top: String(ROWS_SHOWN) });
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Show"
          value={kind}
          options={Object.entries(KINDS).map(([key, { title }]) => [key, title])}
          onChange={(chosen) => setParams({ of: chosen, sort: undefined })}
        />
        <DumpChoice label="Dump" unset="Latest" value={params.dump} onChange={(dump) => setParams({ dump })} />
      </div>
      <Await pending={found} what="Comparing strings and arrays">
        {(waste) => (
          <>
            <p class="hint">
              {Object.values(KINDS)
                .map(({ title, bytes }) => `${title}: ${size(waste[bytes])}`)
                .join(" · ")}
              {waste[kind].length === ROWS_SHOWN && ` · The largest ${count(ROWS_SHOWN)} are listed.`}
            </p>
            <Rows waste={waste} kind={kind} {...view} />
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
