import { useMemo } from "preact/hooks";
import type { ClassRow } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, percent, size } from "../format";
import { backend } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { DumpChoice, matches, Meter, Search } from "../ui/controls";
import { ClassLink, Name, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

function columnsFor(whole: number, dump?: string): Column<ClassRow>[] {
  return [
    { title: "Class", key: (row) => row.class, cell: (row) => <ClassLink name={row.class} dump={dump} /> },
    figures("Size", (row) => row.bytes, size),
    {
      title: "Share",
      width: 140,
      cell: (row) => (
        <>
          {percent(row.bytes, whole)} <Meter fraction={row.bytes / whole} />
        </>
      ),
    },
    figures("Objects", (row) => row.objects, count, 92),
    figures("New", (row) => row.new, count, 92),
    figures("Survived", (row) => row.survived, count, 92),
    figures("Died", (row) => row.died, count, 92),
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

function Classes({ params, setParams }: ViewProps) {
  const histogram = useAnalysis("histogram", { dump: params.dump });
  const all = histogram.answer;
  const rows = useMemo(
    () => all?.classes.filter((row) => matches(row.class, params.search)) ?? [],
    [all, params.search],
  );
  return (
    <>
      <div class="toolbar">
        <Search value={params.search} onChange={(search) => setParams({ search })} />
        {!backend.isReport && (
          <DumpChoice label="Dump" unset="Latest" value={params.dump} onChange={(dump) => setParams({ dump })} />
        )}
        <span class="spacer" />
        {all && (
          <span class="faint">
            {count(rows.length)} of {count(all.classes.length)} classes · {count(all.objects)} objects ·{" "}
            {size(all.bytes)}
          </span>
        )}
      </div>
      <Await pending={histogram} what="Counting">
        {({ bytes }) => (
          <Table
            rows={rows}
            columns={columnsFor(bytes, params.dump)}
            sort={params.sort ?? "-Size"}
            onSort={(sort) => setParams({ sort })}
          />
        )}
      </Await>
    </>
  );
}

registerView({ id: "classes", workspace: "heap", title: "Classes", Component: Classes, place: "main", order: 2 });
