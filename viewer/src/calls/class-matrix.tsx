// Calls or constructions by class, and those of one cell by method.
import type { Call } from "../api/questions";
import type { ViewProps } from "../dock/registry";
import { count, counted, splitName } from "../format";
import { Choice } from "../ui/controls";
import { ClassLink } from "../ui/names";
import { Await } from "../ui/notice";
import { Matrix, type Cell } from "./matrix";
import { callsMatching, ScopeBar, trafficOf, UNTRACED, useCalls, type CountedCalls } from "./scope";

export interface MatrixKind {
  constructions?: "on";
  axes: [string, string];
  methodAxes: [string, string];
  unit: string;
}

const MOST_CLASSES = 48;
const MOST_METHOD_PAIRS = 300;
const PRIMITIVES: Record<string, string> = {
  B: "byte",
  C: "char",
  D: "double",
  F: "float",
  I: "int",
  J: "long",
  S: "short",
  Z: "boolean",
};

/** Such as add(Item, int[]), after its class if it is inherited. */
function methodLabel(type: string | undefined, owner?: string | null, method?: string | null, descriptor = ""): string {
  const parameters = [...(descriptor.split(")")[0] ?? "").matchAll(/(\[*)(?:L(?:[^;]*\/)?([^;/]*);|([A-Z]))/g)].map(
    ([, arrays = "", name, letter = ""]) => (name ?? PRIMITIVES[letter] ?? letter) + "[]".repeat(arrays.length),
  );
  return method
    ? `${owner && owner !== type ? `${splitName(owner)[1]}.` : ""}${method}(${parameters.join(", ")})`
    : UNTRACED;
}

function Methods({ params, kind }: Pick<ViewProps, "params"> & { kind: MatrixKind }) {
  const { row = "", column = "" } = params;
  const pending = useCalls(params, {
    "caller-class": row === UNTRACED ? undefined : row,
    class: column,
    constructions: kind.constructions,
    descriptors: "on",
  });
  const cellOf = (call: Call): Cell => ({
    row: methodLabel(row, call.caller_method_class, call.caller_method, call.caller_descriptor),
    column: methodLabel(column, call.method_class, call.method, call.descriptor),
    count: call.count,
  });
  return (
    <section class="card methods">
      <h2>
        {row === UNTRACED ? row : <ClassLink name={row} />} → <ClassLink name={column} />
      </h2>
      <Await pending={pending} what="Counting">
        {({ calls }) => {
          const cells = calls
            .filter((call) => (call.caller_class ?? UNTRACED) === row)
            .slice(0, MOST_METHOD_PAIRS)
            .map(cellOf);
          const named = (side: "row" | "column") => [...new Set(cells.map((cell) => cell[side]))];
          return (
            <>
              <Matrix
                rows={named("row")}
                columns={named("column")}
                cells={cells}
                axes={kind.methodAxes}
                unit={kind.unit}
              />
              <table class="plain">
                {cells.map((cell) => (
                  <tr>
                    <td class="number">{count(cell.count)}</td>
                    <td class="wide name">
                      {cell.row} → {cell.column}
                    </td>
                  </tr>
                ))}
              </table>
            </>
          );
        }}
      </Await>
    </section>
  );
}

function Classes({ answer, params, setParams, kind }: ViewProps & { answer: CountedCalls; kind: MatrixKind }) {
  const calls = callsMatching(answer, params.search);
  const busiest = [...trafficOf(calls).keys()].slice(0, MOST_CLASSES);
  const shown =
    params.order === "birth"
      ? [...new Set(answer.classes.map((each) => each.class))].filter((name) => busiest.includes(name))
      : busiest;
  const cells = calls
    .map((call) => ({ row: call.caller_class ?? UNTRACED, column: call.class ?? "", count: call.count }))
    .filter(({ row, column }) => shown.includes(column) && (row === UNTRACED || shown.includes(row)));
  // A call matrix stays square, so that its diagonal means something.
  const used = (side: "row" | "column") =>
    shown.filter((name) => !kind.constructions || cells.some((cell) => cell[side] === name));
  return (
    <section class="card">
      <h2>
        {counted(answer.total, kind.unit.toLowerCase().replace(/s$/, ""))}{" "}
        <small>
          {shown.length === MOST_CLASSES && `The ${MOST_CLASSES} busiest classes; search for others. `}Click a cell.
        </small>
      </h2>
      {cells.length === 0 ? (
        <p class="faint">{params.search ? "No class matches." : "There are none here."}</p>
      ) : (
        <Matrix
          rows={[UNTRACED, ...used("row")]}
          columns={used("column")}
          cells={cells}
          axes={kind.axes}
          unit={kind.unit}
          picked={params}
          isSmall={params.zoom === "small"}
          onPick={({ row, column }) => setParams({ row, column })}
        />
      )}
    </section>
  );
}

export function ClassMatrix({ kind, ...props }: ViewProps & { kind: MatrixKind }) {
  const pending = useCalls(props.params, { by: "caller-class,class", constructions: kind.constructions });
  return (
    <>
      <ScopeBar {...props}>
        <Choice
          label="Order"
          value={props.params.order ?? ""}
          options={[
            ["", "Busiest first"],
            ["birth", "First instantiated"],
          ]}
          onChange={(order) => props.setParams({ order })}
        />
        <Choice
          label="Zoom"
          value={props.params.zoom ?? ""}
          options={[
            ["", "With numbers"],
            ["small", "Colours only"],
          ]}
          onChange={(zoom) => props.setParams({ zoom })}
        />
      </ScopeBar>
      <div class="page beside">
        <Await pending={pending} what="Counting calls">
          {(answer) => <Classes answer={answer} kind={kind} {...props} />}
        </Await>
        {props.params.column && <Methods params={props.params} kind={kind} />}
      </div>
    </>
  );
}
