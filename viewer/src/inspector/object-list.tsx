// The one list of objects, to which every count leads.
import type { ComponentChildren } from "preact";
import type { ObjectList as Answer } from "../api/questions";
import { size } from "../format";
import { hasValues, isImported } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import type { ObjectFilter } from "../ui/names";
import { Await } from "../ui/notice";
import { ObjectRow } from "./inspector";
import { More, TreeHeading } from "./tree";

interface ListProps {
  filter: ObjectFilter;
  rows: number;
  opensFirst?: boolean;
  /** What stands above the rows. */
  heading?: (answer: Answer) => ComponentChildren;
}

function Page({ skip, ...list }: ListProps & { skip: number }) {
  const { filter, rows, opensFirst, heading } = list;
  const found = useAnalysis("objects", {
    sort: "retained",
    ...filter,
    values: hasValues.value ? "on" : undefined,
    skip: skip ? String(skip) : undefined,
    top: String(rows),
  });
  return (
    <Await pending={found} what="Listing the objects">
      {(answer) => (
        <>
          {skip === 0 && heading?.(answer)}
          {answer.row_count === 0 && <p class="hint">No object matches.</p>}
          {skip === 0 && answer.row_count > 0 && (
            <TreeHeading
              title="Object"
              figures={[...(isImported.value ? [] : ["Born by dump"]), "Own size", "Retained"]}
            />
          )}
          {answer.objects.map((object, index) => (
            <ObjectRow
              key={object.id}
              object={object}
              dump={String(answer.dump)}
              figures={[...(isImported.value ? [] : [String(object.born)]), size(object.bytes)]}
              startsOpen={opensFirst && skip + index === 0}
            />
          ))}
          <More left={answer.row_count - skip - rows}>
            <Page {...list} filter={{ ...filter, dump: String(answer.dump) }} skip={skip + rows} />
          </More>
        </>
      )}
    </Await>
  );
}

export function ObjectList(list: ListProps) {
  return <Page key={JSON.stringify(list.filter)} {...list} skip={0} />;
}
