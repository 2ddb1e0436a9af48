import type { Layer } from "../api/questions";
import { size, splitName } from "../format";
import { goTo } from "../state/route";
import { backend } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { Chart, type Series } from "./chart";
import { Link } from "./names";
import { Await } from "./notice";
import { categoryColor, NEUTRAL, rampColor } from "./palette";

function byBirth({ born_from = 1, born_to = 1, bytes }: Layer, index: number, all: Layer[]): Series {
  if (born_from === 1) return { label: "Born before dump 1", color: NEUTRAL, values: bytes };
  const label = (
    <Link to="diff" params={{ from: String(born_from - 1), to: String(born_to), "alive-at": "last" }}>
      {born_from === born_to ? `by dump ${born_from}` : `by dumps ${born_from}–${born_to}`}
    </Link>
  );
  return { label, color: rampColor((index - 1) / Math.max(1, all.length - 2)), values: bytes };
}

function byClass({ class: name, bytes }: Layer, index: number): Series {
  if (!name) return { label: "Other classes", color: NEUTRAL, values: bytes };
  return {
    label: (
      <Link to="class" params={{ name }}>
        <span title={name}>{splitName(name)[1]}</span>
      </Link>
    ),
    color: categoryColor(index),
    values: bytes,
  };
}

/** Live bytes through the dumps, in layers. */
export function LayerChart({ by, onlyClass }: { by: "birth" | "class"; onlyClass?: string }) {
  const timeline = useAnalysis("timeline", { by, class: onlyClass });
  const onPick = backend.isReport || onlyClass ? undefined : (dump: number) => goTo("classes", { dump: String(dump) });
  return (
    <div class="layers">
      <Await pending={timeline} what={by === "birth" ? "Dating the objects" : "Adding up the classes"}>
        {({ layers, dump_numbers }) =>
          layers.every(({ bytes }) => bytes.every((each) => each === 0)) ? (
            <p class="faint">No dump has any.</p>
          ) : (
            <Chart
              kind="stacked"
              height={200}
              format={size}
              onPick={onPick}
              at={dump_numbers}
              series={layers.map(by === "birth" ? byBirth : byClass)}
            />
          )
        }
      </Await>
    </div>
  );
}
