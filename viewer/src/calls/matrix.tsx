import { count, splitName } from "../format";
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
}

export function Matrix({ rows, columns, cells, axes, unit, picked, onPick }: MatrixProps) {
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
      />
    );
  };
  return (
    <>
      <HeatKey most={most} what={unit} />
      <div class="matrix">
        <table>
          <thead>
            <tr>
              <td class="faint">
                {axes[1]} →<br />
                {axes[0]} ↓
              </td>
              {columns.map((name) => (
                <th title={name} class={picked?.column === name ? "chosen" : ""}>
                  <span>{splitName(name)[1]}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                <th title={row} class={picked?.row === row ? "chosen" : ""}>
                  {splitName(row)[1]}
                </th>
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
