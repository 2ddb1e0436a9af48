import { count, distinctNames, roughCount } from "../format";
import { heatColor, HeatKey } from "./heat";

export interface Cell {
  row: string;
  column: string;
  count: number;
}

interface MatrixProps {
  rows: string[];
  columns: string[];
  cells: Cell[];
  /** What its rows and its columns are. */
  axes: [string, string];
  unit: string;
  picked?: Partial<Cell>;
  onPick?: (cell: Cell) => void;
  /** Its cells then have no room for their numbers. */
  isSmall?: boolean;
}

export function Matrix({ rows, columns, cells, axes, unit, picked, onPick, isSmall }: MatrixProps) {
  const shortName = distinctNames([...rows, ...columns]);
  const total = (isIn: (cell: Cell) => boolean) => {
    const sum = cells.filter(isIn).reduce((all, cell) => all + cell.count, 0);
    return sum > 0 && <span title={count(sum)}>{roughCount(sum)}</span>;
  };
  const byPlace = new Map(cells.map((cell) => [JSON.stringify([cell.row, cell.column]), cell]));
  const most = cells.reduce((largest, cell) => Math.max(largest, cell.count), 1);
  const square = (cell?: Cell) => {
    if (!cell) return null;
    const label = `${cell.row} → ${cell.column}: ${count(cell.count)}`;
    const isPicked = picked?.row === cell.row && picked.column === cell.column;
    return (
      <button
        title={label}
        aria-label={label}
        aria-pressed={isPicked}
        style={{ background: heatColor(cell.count, most) }}
        onClick={() => onPick?.(cell)}
      >
        {!isSmall && roughCount(cell.count)}
      </button>
    );
  };
  return (
    <>
      <HeatKey most={most} what={unit} />
      <div class={isSmall ? "matrix" : "matrix numbered"}>
        <table>
          <thead>
            <tr>
              <td class="faint">
                {axes[1]} →<br />
                {axes[0]} ↓
              </td>
              <th>
                <span>In all</span>
              </th>
              {columns.map((name) => (
                <th title={name} class={picked?.column === name ? "chosen" : ""}>
                  <span>{shortName(name)}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {!isSmall && (
              <tr class="totals">
                <th>In all</th>
                <td class="total">{total(() => true)}</td>
                {columns.map((column) => (
                  <td class="total">{total((cell) => cell.column === column)}</td>
                ))}
              </tr>
            )}
            {rows.map((row) => (
              <tr>
                <th title={row} class={picked?.row === row ? "chosen" : ""}>
                  {shortName(row)}
                </th>
                <td class="total">{total((cell) => cell.row === row)}</td>
                {columns.map((column) => (
                  <td>{square(byPlace.get(JSON.stringify([row, column])))}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
