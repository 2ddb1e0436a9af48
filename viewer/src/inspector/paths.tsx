import { withKeys } from "../api/optional-keys";
import { count } from "../format";
import { useAnalysis } from "../state/use-analysis";
import { Name, nameOf, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";

export function Paths({ id, dump }: { id: string; dump: string }) {
  const found = useAnalysis("path", { id, dump, top: "3" });
  return (
    <Await pending={found} what="Finding paths">
      {({ paths }) =>
        paths.length === 0 ? (
          <p class="faint">Only weak, soft or phantom references lead to it.</p>
        ) : (
          paths
            .map((path) => withKeys(path, "steps"))
            .map(({ steps, thread }) => (
              <table class="plain path">
                {thread && (
                  <caption>
                    In thread <span class="name">{thread}</span>
                  </caption>
                )}
                {steps.map((step) => (
                  <tr>
                    <td>
                      <Name name={step.through} />
                    </td>
                    <td>
                      <span class="faint">→ </span>
                      <ObjectLink id={step.id} name={nameOf(step)} dump={dump} />
                      {step.repeats > 1 && (
                        <span class="faint">
                          {" "}
                          ({step.period > 1 ? `the last ${step.period} steps` : "this step"} {count(step.repeats)}{" "}
                          times)
                        </span>
                      )}
                    </td>
                  </tr>
                ))}
              </table>
            ))
        )
      }
    </Await>
  );
}
