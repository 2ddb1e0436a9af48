import { useRef } from "preact/hooks";
import type { Cell, SqlRows } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted } from "../format";
import { useAnalysis } from "../state/use-analysis";
import { Choice, DumpChoice } from "../ui/controls";
import { ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { Table, type Column } from "../ui/table";

type Row = SqlRows["rows"][number];

const EXAMPLES = {
  "What retains most":
    "SELECT r.id, c.name, r.retained_bytes\nFROM retained r JOIN objects o ON o.id = r.id JOIN classes c ON c.class_id = o.class_id\nORDER BY r.retained_bytes DESC LIMIT 20",
  "Roots by kind": "SELECT kind, count(*) AS roots, min(id) AS example_id FROM roots GROUP BY kind ORDER BY roots DESC",
  "The longest strings": "SELECT id, length, text FROM strings ORDER BY length DESC LIMIT 20",
  "The tables":
    "SELECT name, (SELECT group_concat(name, ', ') FROM pragma_table_info(t.name)) AS columns\nFROM sqlite_master t",
};

/** Classes and frames have numbers of their own. */
const holdsObjects = (column: string) =>
  /(^|_)id(:\d+)?$/.test(column) && !/^(class|superclass|frame|caller)_id/.test(column);

function columnOf(name: string, rows: Row[], dump?: string): Column<Row> {
  const isNumeric = rows.every((row) => typeof (row[name] ?? 0) === "number");
  const cell = (row: Row, value: Cell = row[name] ?? null) =>
    value === null ? (
      <span class="faint">null</span>
    ) : typeof value === "number" && value > 0 && holdsObjects(name) ? (
      <ObjectLink id={value} dump={typeof row.dump === "number" ? String(row.dump) : dump} />
    ) : (
      <span class="value" title={String(value)}>
        {value}
      </span>
    );
  return { title: name, key: (row) => row[name] ?? "", cell: (row) => cell(row), width: isNumeric ? 150 : undefined };
}

function Result({ params: { query = "", dump, sort }, setParams }: ViewProps) {
  return (
    <Await pending={useAnalysis("sql", { query, dump })} what="Running the query">
      {({ columns, rows, has_more }) => (
        <>
          <p class="hint">
            {has_more
              ? `The first ${count(rows.length)} rows. Add LIMIT and OFFSET for others.`
              : `${counted(rows.length, "row")}.`}
          </p>
          <Table
            rows={rows}
            columns={columns.map((name) => columnOf(name, rows, dump))}
            sort={sort}
            onSort={(chosen) => setParams({ sort: chosen })}
            empty=""
          />
        </>
      )}
    </Await>
  );
}

function Console(view: ViewProps) {
  const { params, setParams } = view;
  const editor = useRef<HTMLTextAreaElement>(null);
  const run = (query = editor.current?.value) => setParams({ query, sort: undefined });
  return (
    <>
      <textarea
        key={params.query}
        ref={editor}
        class="sql"
        aria-label="Query"
        placeholder="SELECT id, bytes FROM objects ORDER BY bytes DESC LIMIT 20"
        spellcheck={false}
        rows={4}
        defaultValue={params.query}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run()}
      />
      <div class="toolbar">
        <button onClick={() => run()}>Run</button>
        <Choice
          label="Examples"
          hidesLabel
          value=""
          options={[
            ["", "Examples…"],
            ...Object.entries(EXAMPLES).map(([title, query]): [string, string] => [query, title]),
          ]}
          onChange={run}
        />
        <DumpChoice label="Dump" unset="Latest" value={params.dump} onChange={(dump) => setParams({ dump })} />
        <span class="spacer" />
        <span class="faint">Ctrl-Enter runs it. A column named id, or ending in _id, leads to its objects.</span>
      </div>
      {params.query && <Result {...view} />}
    </>
  );
}

registerView({
  id: "sql",
  workspace: "heap",
  title: "SQL",
  Component: Console,
  place: "main",
  order: 4.3,
  needsServer: true,
});
