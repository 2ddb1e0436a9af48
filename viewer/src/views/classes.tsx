import { useMemo } from "preact/hooks";
import type { ClassRow, Histogram } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, percent, signedSize, size } from "../format";
import { backend, dumpBefore } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { DumpChoice, matches, Meter, Search } from "../ui/controls";
import { ClassLink, Count, Name, ObjectLink, type ObjectFilter } from "../ui/names";
import { Await } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

type Row = ClassRow & { growth: number };

function countColumn(title: string, key: (row: Row) => number, filter: ObjectFilter): Column<Row> {
  return { title, key, width: 92, cell: (row) => <Count value={key(row)} of={{ class: row.class, ...filter }} /> };
}

function columnsFor({ bytes, dump: number }: Histogram): Column<Row>[] {
  const dump = String(number);
  const before = dumpBefore(number);
  const changes =
    before === undefined
      ? []
      : [
          figures<Row>("Growth", (row) => row.growth, signedSize),
          countColumn("New", (row) => row.new, { dump, "born-from": String(before + 1) }),
          countColumn("Survived", (row) => row.survived, { dump, "born-to": String(before) }),
          countColumn("Died", (row) => row.died, { dump: String(before), "dead-by": dump }),
        ];
  return [
    { title: "Class", key: (row) => row.class, cell: (row) => <ClassLink name={row.class} dump={dump} /> },
    figures("Size", (row) => row.bytes, size),
    {
      title: "Share",
      width: 140,
      cell: (row) => (
        <>
          {percent(row.bytes, bytes)} <Meter fraction={row.bytes / bytes} />
        </>
      ),
    },
    countColumn("Objects", (row) => row.objects, { dump }),
    ...changes,
    {
      title: "Loader",
      width: 190,
      key: (row) => row.loader_id,
      cell: (row) =>
        row.loader_class ? (
          <ObjectLink id={row.loader_id} name={row.loader_class.replace(/.*[.$]/, "")} dump={dump} />
        ) : (
          <span class="faint">
            <Name name="boot" />
          </span>
        ),
    },
  ];
}

const identityOf = (row: ClassRow) => `${row.class_object_id} ${row.class}`;

function ClassTable({ now, params, setParams }: ViewProps & { now: Histogram }) {
  const before = dumpBefore(now.dump);
  const earlier = useAnalysis("histogram", { dump: before ? String(before) : params.dump });
  const rows = useMemo(() => {
    const sizes = new Map(earlier.answer?.classes.map((row) => [identityOf(row), row.bytes]));
    return now.classes
      .filter((row) => matches(row.class, params.search) && (!params.loader || String(row.loader_id) === params.loader))
      .map((row) => ({ ...row, growth: row.bytes - (sizes.get(identityOf(row)) ?? 0) }));
  }, [now, earlier.answer, params.search, params.loader]);
  return (
    <Await pending={earlier} what="Counting">
      {() => (
        <>
          <p class="hint">
            {count(rows.length)} of {count(now.classes.length)} classes ·{" "}
            <Count value={now.objects} of={{ dump: String(now.dump) }} /> objects · {size(now.bytes)}
            {before && ` · changes are since dump ${before}`}
          </p>
          <Table
            rows={rows}
            columns={columnsFor(now)}
            sort={params.sort ?? "-Size"}
            onSort={(sort) => setParams({ sort })}
            empty="No class matches."
          />
        </>
      )}
    </Await>
  );
}

function Classes(view: ViewProps) {
  const { params, setParams } = view;
  return (
    <>
      <div class="toolbar">
        <Search value={params.search} onChange={(search) => setParams({ search })} />
        {!backend.isReport && (
          <DumpChoice label="Dump" unset="Latest" value={params.dump} onChange={(dump) => setParams({ dump })} />
        )}
        {params.loader && <button onClick={() => setParams({ loader: undefined })}>Of all loaders</button>}
      </div>
      <Await pending={useAnalysis("histogram", { dump: params.dump })} what="Counting">
        {(now) => <ClassTable now={now} {...view} />}
      </Await>
    </>
  );
}

registerView({ id: "classes", workspace: "heap", title: "Classes", Component: Classes, place: "main", order: 2 });
