import { withKeys } from "../api/optional-keys";
import { size } from "../format";
import { useAnalysis } from "../state/use-analysis";
import { nameOf, ObjectLink } from "./names";
import { Await } from "./notice";

/** The objects that retain most, of one class or of any. */
export function Largest({ name, dump }: { name?: string; dump?: string }) {
  const found = useAnalysis("dominators", { class: name, dump, top: "12" });
  return (
    <Await pending={found} what="Working out retained sizes">
      {(answer) => {
        const { objects } = withKeys(answer, "objects");
        return objects.length === 0 ? (
          <p class="faint">This dump has none.</p>
        ) : (
          <table class="plain">
            {objects.map((object) => (
              <tr>
                <td class="wide">
                  <ObjectLink id={object.id} name={nameOf(object)} dump={dump} />
                </td>
                <td class="number">{size(object.retained_bytes)}</td>
              </tr>
            ))}
          </table>
        );
      }}
    </Await>
  );
}
