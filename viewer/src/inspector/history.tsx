// What an object retained in each dump, and which pointers it gained and lost.
import type { With } from "../api/optional-keys";
import type { Life, Tie } from "../api/questions";
import { count, counted, size } from "../format";
import { dumpsUpTo } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { Chart } from "../ui/chart";
import { Link, Name, nameOf, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { BLUE } from "../ui/palette";

/** Each takes a dominator tree, so a long life is shown a part at a time. */
const DUMPS_SHOWN = 12;

function Ties({ ties, dump, sign }: { ties: Tie[]; dump: number; sign: "gained" | "lost" }) {
  return (
    <>
      {ties.map((tie) => (
        <li class={sign}>
          <ObjectLink id={tie.id} name={nameOf(tie)} dump={String(dump)} />
          <span class="faint">
            {" "}
            by <Name name={tie.through} />
            {tie.strength !== "strong" && `, ${tie.strength}`}
          </span>
          {tie.value && <span class="value"> {tie.value}</span>}
        </li>
      ))}
    </>
  );
}

export function History({ id, life, until }: { id: string; life: With<Life, "born">; until: number }) {
  const lived = dumpsUpTo(until).filter((dump) => dump >= life.born);
  const earlier = Math.max(0, lived.length - DUMPS_SHOWN);
  const from = lived[earlier] ?? until;
  const story = useAnalysis("object", { id, from: String(from), to: String(until), top: "6" });
  return (
    <Await pending={story} what="Following its life">
      {({ dumps }) => (
        <>
          {dumps.length > 1 && (
            <Chart
              kind="lines"
              height={140}
              format={size}
              at={dumps.map(({ dump }) => dump)}
              series={[{ label: "Retained", color: BLUE, values: dumps.map((stage) => stage.retained_bytes) }]}
            />
          )}
          <table class="plain">
            <tr>
              <th>Dump</th>
              <th class="number">Retained</th>
              <th class="number">In</th>
              <th class="number">Out</th>
              <th>Changes in</th>
              <th>Changes out</th>
            </tr>
            {dumps.map((stage, index) => (
              <tr>
                <td>
                  <Link to="object" params={{ id, dump: String(stage.dump) }}>
                    {stage.dump}
                  </Link>
                </td>
                <td class="number">{size(stage.retained_bytes)}</td>
                <td class="number">{count(stage.in.count)}</td>
                <td class="number">{count(stage.out.count)}</td>
                {[stage.in, stage.out].map(({ gained, lost }) => (
                  <td class="half">
                    {index > 0 && (
                      <ul class="ties">
                        <Ties ties={lost} dump={dumps[index - 1]?.dump ?? stage.dump} sign="lost" />
                        <Ties ties={gained} dump={stage.dump} sign="gained" />
                      </ul>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </table>
          {earlier > 0 && (
            <Link to="object" params={{ id, dump: String(from) }}>
              {counted(earlier, "earlier dump")}
            </Link>
          )}
        </>
      )}
    </Await>
  );
}
