import type { ObjectList as Answer } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { counted, size } from "../format";
import { ObjectList } from "../inspector/object-list";
import { dumpCount, lastDump } from "../state/session";
import { Choice, DumpChoice, TextField } from "../ui/controls";
import { ClassLink, ObjectLink, type ObjectFilter } from "../ui/names";

const ROWS = 50;
const DUMP_FILTERS = [
  ["born-from", "Born from"],
  ["born-to", "Born to"],
  ["alive-at", "Alive in"],
  ["dead-by", "Dead by"],
] as const;

function Summary({ answer, filter: { holder, like, under, dump } }: { answer: Answer; filter: ObjectFilter }) {
  const owner = /^([^\s*]+)\.[^.\s]+$/.exec(holder ?? "")?.[1];
  return (
    <p class="hint">
      {counted(answer.row_count, "object")} of {size(answer.bytes)} in dump {answer.dump}
      {holder && `, in the field or the collection ${holder}`}
      {owner && (
        <>
          {" "}
          of <ClassLink name={owner} dump={dump} />
        </>
      )}
      {like && (
        <>
          , on the same path as <ObjectLink id={Number(like)} dump={dump} />
        </>
      )}
      {under && (
        <>
          , retained by <ObjectLink id={Number(under)} dump={dump} />
        </>
      )}
      .
    </p>
  );
}

function Objects({ params, setParams }: ViewProps) {
  const filter = { ...params, sort: params.sort ?? "retained" };
  return (
    <>
      <div class="toolbar">
        <TextField
          label="Class"
          example="com.shop.*"
          value={params.class}
          onChange={(name) => setParams({ class: name })}
        />
        <TextField
          label="Holder"
          example="*.Cache.entries"
          value={params.holder}
          onChange={(holder) => setParams({ holder })}
        />
        <Choice
          label="Sort"
          value={filter.sort}
          options={[
            ["retained", "Retained"],
            ["bytes", "Own size"],
            ["born", "Youngest"],
            ["id", "Id"],
          ]}
          onChange={(sort) => setParams({ sort })}
        />
        {(params.like ?? params.under) && (
          <button onClick={() => setParams({ like: undefined, under: undefined })}>Anywhere in the heap</button>
        )}
      </div>
      {dumpCount.value > 1 && (
        <div class="toolbar">
          <DumpChoice label="Dump" unset="Latest" value={params.dump} onChange={(dump) => setParams({ dump })} />
          {DUMP_FILTERS.map(([key, label]) => (
            <DumpChoice
              label={label}
              unset="Any"
              value={params[key] === "last" ? String(lastDump.value) : params[key]}
              onChange={(dump) => setParams({ [key]: dump })}
            />
          ))}
        </div>
      )}
      <div class="tree scroller">
        <ObjectList
          filter={filter}
          rows={ROWS}
          opensFirst={Boolean(params.holder) && !params.class}
          heading={(answer) => <Summary answer={answer} filter={filter} />}
        />
      </div>
    </>
  );
}

registerView({
  id: "objects",
  workspace: "heap",
  title: "Objects",
  Component: Objects,
  place: "main",
  order: 2.5,
  needsServer: true,
});
