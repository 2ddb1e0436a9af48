import { useMemo } from "preact/hooks";
import type { Difference, DiffRow } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { signedSize, size } from "../format";
import { ComparedFiles } from "../leaks/compared-files";
import { comparesFiles, dumpCount, lastDump } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { Choice, DumpChoice, matches, Search } from "../ui/controls";
import { ClassLink, Count, HolderLink, type ObjectFilter } from "../ui/names";
import { Await, Notice } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

type Fate = "born" | "died" | "survived" | "still_alive";

const nameOf = (row: DiffRow) => row.class ?? row.holder ?? "";
const growthOf = (row: Pick<DiffRow, "born_bytes" | "died_bytes">) => row.born_bytes - row.died_bytes;

function filterOf({ from, to, alive_at }: Difference, fate: Fate): ObjectFilter {
  const born = { dump: String(to), "born-from": String(from + 1) };
  return {
    born,
    died: { dump: String(from), "dead-by": String(to) },
    survived: { dump: String(to), "born-to": String(from) },
    still_alive: { ...born, "alive-at": String(alive_at) },
  }[fate];
}

function countColumn(title: string, key: (row: DiffRow) => number, filter?: ObjectFilter): Column<DiffRow> {
  return {
    title,
    key,
    width: 124,
    cell: (row) => <Count value={key(row)} of={filter && { ...filter, class: row.class, holder: row.holder }} />,
  };
}

function columnsOf(total: Difference, byHolder: boolean): Column<DiffRow>[] {
  const dump = total.is_inferred ? undefined : String(total.to);
  const fate = (title: string, key: Fate) => countColumn(title, (row) => row[key] ?? 0, filterOf(total, key));
  const counts = total.is_inferred
    ? [
        countColumn("Objects before", (row) => row.survived + row.died),
        countColumn("Objects after", (row) => row.survived + row.born, {}),
        figures<DiffRow>("Size after", (row) => row.survived_bytes + row.born_bytes, size),
      ]
    : [fate("Born", "born"), fate("Died", "died"), fate("Survived", "survived")];
  return [
    {
      title: byHolder ? "Holder" : "Class",
      key: nameOf,
      cell: (row) =>
        row.class ? <ClassLink name={row.class} dump={dump} /> : <HolderLink holder={nameOf(row)} dump={dump} />,
    },
    figures("Growth", growthOf, signedSize),
    ...counts,
    ...(total.alive_at
      ? [fate("Still alive", "still_alive"), figures<DiffRow>("Their size", (row) => row.still_alive_bytes ?? 0, size)]
      : []),
  ];
}

function Totals({ total }: { total: Difference }) {
  const fate = (key: Fate) => <Count value={total[key] ?? 0} of={filterOf(total, key)} />;
  if (total.files)
    return (
      <div class="hint">
        <ComparedFiles files={total.files} />
      </div>
    );
  return (
    <p class="hint">
      {fate("born")} born, {fate("died")} died and {fate("survived")} survived: {signedSize(growthOf(total))}.
      {total.alive_at && <> Of the born, {fate("still_alive")} are still alive.</>}
    </p>
  );
}

function Comparison({ params, setParams }: ViewProps) {
  const { from, to, by, search, "alive-at": aliveAt } = params;
  const difference = useAnalysis("diff", comparesFiles.value ? {} : { from, to, by, "alive-at": aliveAt });
  const all = by === "holder" ? difference.answer?.holders : difference.answer?.classes;
  const rows = useMemo(
    () => all?.filter((row) => row.born_bytes + row.died_bytes > 0 && matches(nameOf(row), search)) ?? [],
    [all, search],
  );
  return (
    <Await pending={difference} what="Comparing">
      {(total) => (
        <>
          <Totals total={total} />
          <Table
            rows={rows}
            columns={columnsOf(total, by === "holder")}
            sort={params.sort ?? (aliveAt ? "-Their size" : "-Growth")}
            onSort={(sort) => setParams({ sort })}
            empty={search ? `No ${by ?? "class"} matches among those that changed.` : "Nothing was born or died."}
          />
        </>
      )}
    </Await>
  );
}

function Diff({ params, setParams }: ViewProps) {
  if (dumpCount.value < 2 && !comparesFiles.value)
    return <Notice title="A diff needs two dumps">This recording has one. Take another with heaplapse dump.</Notice>;
  const aliveAt = params["alive-at"] === "last" ? String(lastDump.value) : params["alive-at"];
  return (
    <>
      <div class="toolbar">
        <Search value={params.search} onChange={(search) => setParams({ search })} />
        {!comparesFiles.value && (
          <>
            <DumpChoice label="From" unset="First" value={params.from} onChange={(from) => setParams({ from })} />
            <DumpChoice label="To" unset="Latest" value={params.to} onChange={(to) => setParams({ to })} />
            <DumpChoice
              label="Still alive in"
              unset="—"
              value={aliveAt}
              onChange={(dump) => setParams({ "alive-at": dump })}
            />
          </>
        )}
        <Choice
          label="By"
          value={params.by ?? "class"}
          options={[
            ["class", "Class"],
            ["holder", "Holder"],
          ]}
          onChange={(by) => setParams({ by })}
        />
      </div>
      <Comparison params={params} setParams={setParams} />
    </>
  );
}

registerView({
  id: "diff",
  workspace: "heap",
  title: "Diff",
  Component: Diff,
  place: "main",
  order: 3,
  reads: "changes",
});
