// A table of any length: only the rows in sight are made.
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { useSize } from "./use-size";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** Without it the column cannot be sorted by. */
  key?: (row: Row) => number | string;
  /** In pixels, for a column of figures. The others share what is left. */
  width?: number;
}

interface TableProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
  /** A column's title, after a minus for the largest first. */
  sort?: string;
  onSort?: (sort: string) => void;
  onPick?: (row: Row) => void;
  isPicked?: (row: Row) => boolean;
  empty?: string;
}

const ROW_HEIGHT = 27;
const NAME_WIDTH = 300;
const SPARE_ROWS = 8;

export function figures<Row>(
  title: string,
  key: (row: Row) => number,
  format: (value: number) => string,
  width = 104,
): Column<Row> {
  return { title, key, width, cell: (row) => format(key(row)) };
}

function sorted<Row>(rows: Row[], columns: Column<Row>[], sort = ""): Row[] {
  const key = columns.find(({ title }) => title === sort.replace(/^-/, ""))?.key;
  const direction = sort.startsWith("-") ? -1 : 1;
  return key ? rows.toSorted((a, b) => (key(a) < key(b) ? -direction : key(a) > key(b) ? direction : 0)) : rows;
}

function Heading<Row>({
  column: { title, key, width },
  sort,
  onSort,
}: { column: Column<Row> } & Pick<TableProps<Row>, "sort" | "onSort">) {
  const [first, second] = width ? [`-${title}`, title] : [title, `-${title}`];
  return (
    <th
      style={{ width: width && `${width}px` }}
      class={width ? "number" : ""}
      aria-sort={sort === title ? "ascending" : sort === `-${title}` ? "descending" : undefined}
    >
      {key && onSort ? <button onClick={() => onSort(sort === first ? second : first)}>{title}</button> : title}
    </th>
  );
}

export function Table<Row>({
  rows,
  columns,
  sort,
  onSort,
  onPick,
  isPicked,
  empty = "Nothing matches.",
}: TableProps<Row>) {
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [top, setTop] = useState(0);
  const ordered = useMemo(() => sorted(rows, columns, sort), [rows, sort]);
  const first = Math.max(0, Math.min(ordered.length, Math.floor(top / ROW_HEIGHT)) - SPARE_ROWS);
  const shown = ordered.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS);
  return (
    <div class="rows" tabIndex={0} ref={scroller} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
      <table
        aria-rowcount={rows.length}
        style={{ minWidth: `${columns.reduce((sum, { width = NAME_WIDTH }) => sum + width, 0)}px` }}
      >
        <thead>
          <tr>
            {columns.map((column) => (
              <Heading column={column} sort={sort} onSort={onSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden="true" style={{ height: `${first * ROW_HEIGHT}px` }} />
          {shown.map((row) => (
            <tr
              style={{ height: `${ROW_HEIGHT}px` }}
              class={isPicked?.(row) ? "picked" : ""}
              onClick={() => onPick?.(row)}
            >
              {columns.map(({ cell, width }) => (
                <td class={width ? "number" : ""}>{cell(row)}</td>
              ))}
            </tr>
          ))}
          <tr aria-hidden="true" style={{ height: `${(ordered.length - first - shown.length) * ROW_HEIGHT}px` }} />
        </tbody>
      </table>
      {rows.length === 0 && <p class="hint">{empty}</p>}
    </div>
  );
}
