import type { Layer } from "../api/questions";
import { size, splitName } from "../format";
import { goTo } from "../state/route";
import { backend } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { Chart, type Series } from "./chart";
import { Link } from "./names";
import { Await } from "./notice";
import { birthColor, categoryColor, NEUTRAL } from "./palette";

function byBirth(
  { born_from = 1, born_to = 1, bytes }: Layer,
  index: number,
  all: Layer[],
  onlyClass?: string,
): Series {
  if (born_from === 1) return { label: "Born before dump 1", color: NEUTRAL, values: bytes };
  const label = (
    <Link to="objects" params={{ "born-from": String(born_from), "born-to": String(born_to), class: onlyClass }}>
      {born_from === born_to ? `by dump ${born_from}` : `by dumps ${born_from}–${born_to}`}
    </Link>
  );
  return { label, color: birthColor(index, all.length), values: bytes };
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

interface LayerChartProps {
  by: "birth" | "class";
  onlyClass?: string;
  range?: [number, number];
  onRange?: (from: number, to: number) => void;
}

/** Live bytes through the dumps, in layers. */
export function LayerChart({ by, onlyClass, range, onRange }: LayerChartProps) {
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
              height={190}
              range={range}
              onRange={onRange}
              format={size}
              onPick={onPick}
              at={dump_numbers}
              series={layers.map((layer, index) =>
                by === "birth" ? byBirth(layer, index, layers, onlyClass) : byClass(layer, index),
              )}
            />
          )
        }
      </Await>
    </div>
  );
}
