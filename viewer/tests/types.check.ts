// What tsc must refuse. Nothing runs this file.
import type { Backend } from "../src/api/backend";
import { Failure } from "../src/api/failure";
import { withKeys } from "../src/api/optional-keys";
import { useAnalysis } from "../src/state/use-analysis";

export async function refusals(backend: Backend): Promise<unknown[]> {
  const dominators = await backend.analysis("dominators", { top: "3" }, { asOf: "" });
  return [
    withKeys(dominators, "objects").objects.length,
    // @ts-expect-error: The key is optional.
    dominators.objects.length > 0,
    // @ts-expect-error: The key is another answer's.
    withKeys(dominators, "suspects"),
    // @ts-expect-error: The key is another answer's.
    Boolean(useAnalysis("histogram", {}).answer?.suspects),
    // @ts-expect-error: There is no such question.
    useAnalysis("dominator", {}),
    // @ts-expect-error: The parameter is another question's.
    useAnalysis("leaks", { top: "3", under: "17" }),
    // @ts-expect-error: The question takes no parameter.
    useAnalysis("info", { dump: "1" }),
    // @ts-expect-error: The id is required.
    useAnalysis("object", { top: "3" }),
    // @ts-expect-error: There is no such code.
    new Failure("missing", ""),
  ];
}
