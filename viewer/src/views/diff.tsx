import { useMemo } from "preact/hooks";
import type { DiffRow } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, signedSize, size } from "../format";
import { dumpCount, isImported, lastDump } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { Choice, DumpChoice, matches, Search } from "../ui/controls";
import { ClassLink, HolderLink } from "../ui/names";
import { Await, Notice } from "../ui/notice";
import { figures, Table, type Column } from "../ui/table";

const nameOf = (row: DiffRow) => row.class ?? row.holder ?? "";
const growthOf = (row: Pick<DiffRow, "born_bytes" | "died_bytes">) => row.born_bytes - row.died_bytes;

function Comparison({ params, setParams }: ViewProps) {
  const { from, to, by, search, "alive-at": aliveAt } = params;
  const difference = useAnalysis("diff", { from, to, by, "alive-at": aliveAt });
  const all = difference.answer?.classes ?? difference.answer?.holders;
  const rows = useMemo(
    () => all?.filter((row) => row.born + row.died > 0 && matches(nameOf(row), search)) ?? [],
    [all, search],
  );
  const columns: Column<DiffRow>[] = [
    {
      title: by === "holder" ? "Holder" : "Class",
      key: nameOf,
      cell: (row) =>
        row.class ? <ClassLink name={row.class} dump={to} /> : <HolderLink holder={nameOf(row)} dump={to} />,
    },
    figures("Growth", growthOf, signedSize),
    figures("Born", (row) => row.born, count),
    figures("Died", (row) => row.died, count),
    figures("Survived", (row) => row.survived, count),
    ...(aliveAt
      ? [
          figures<DiffRow>("Still alive", (row) => row.still_alive ?? 0, count),
          figures<DiffRow>("Their size", (row) => row.still_alive_bytes ?? 0, size),
        ]
      : []),
  ];
  return (
    <Await pending={difference} what="Comparing">
      {(total) => (
        <>
          <p class="hint">
            {count(total.born)} born, {count(total.died)} died and {count(total.survived)} survived:{" "}
            {signedSize(growthOf(total))}.
            {total.still_alive !== undefined && ` Of the born, ${count(total.still_alive)} are still alive.`}
          </p>
          <Table
            rows={rows}
            columns={columns}
            sort={params.sort ?? (aliveAt ? "-Their size" : "-Growth")}
            onSort={(sort) => setParams({ sort })}
            empty="Nothing was born or died."
          />
        </>
      )}
    </Await>
  );
}

function Diff({ params, setParams }: ViewProps) {
  if (dumpCount.value < 2)
    return (
      <Notice title="A diff needs two dumps">
        {isImported.value
          ? "An HPROF dump is one moment, and its objects have no identity. Record with heaplapse attach."
          : "This recording has one. Take another with heaplapse dump."}
      </Notice>
    );
  const aliveAt = params["alive-at"] === "last" ? String(lastDump.value) : params["alive-at"];
  return (
    <>
      <div class="toolbar">
        <Search value={params.search} onChange={(search) => setParams({ search })} />
        <DumpChoice label="From" unset="First" value={params.from} onChange={(from) => setParams({ from })} />
        <DumpChoice label="To" unset="Latest" value={params.to} onChange={(to) => setParams({ to })} />
        <DumpChoice
          label="Still alive in"
          unset="—"
          value={aliveAt}
          onChange={(dump) => setParams({ "alive-at": dump })}
        />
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
  needsServer: true,
});
