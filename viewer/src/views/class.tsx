import { withKeys } from "../api/optional-keys";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, percent, size, splitName } from "../format";
import { ObjectRow } from "../inspector/inspector";
import { ObjectList } from "../inspector/object-list";
import { dumpCount } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { DumpChoice, Meter } from "../ui/controls";

import { LayerChart } from "../ui/layer-chart";
import { Count, FoldedPath, Name, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";

interface Subject {
  name: string;
  dump?: string;
}

const SHOWN = "12";
const NONE = <p class="faint">This dump has none.</p>;

function Holders({ name, dump }: Subject) {
  const found = useAnalysis("path", { class: name, dump, top: SHOWN });
  return (
    <Await pending={found} what="Finding paths">
      {({ paths }) =>
        paths.length === 0 ? (
          NONE
        ) : (
          <table class="plain">
            <tr>
              <th class="number">Objects</th>
              <th class="number">Size</th>
              <th>Path from a root</th>
              <th class="number">Example</th>
            </tr>
            {paths
              .map((path) => withKeys(path, "objects", "bytes", "example_id"))
              .map((path) => (
                <tr>
                  <td class="number">
                    <Count value={path.objects} of={{ class: name, like: String(path.example_id), dump }} />
                  </td>
                  <td class="number">{size(path.bytes)}</td>
                  <td class="wide">{path.folded_path ? <FoldedPath path={path.folded_path} /> : "No strong path"}</td>
                  <td class="number">
                    <ObjectLink id={path.example_id} dump={dump} />
                  </td>
                </tr>
              ))}
          </table>
        )
      }
    </Await>
  );
}

function Survival({ name }: Subject) {
  const found = useAnalysis("lifetimes", { class: name });
  return (
    <Await pending={found} what="Following lives">
      {({ classes: [lifetime] }) =>
        !lifetime?.born ? (
          <p class="faint">None was born after the first dump.</p>
        ) : (
          <>
            <p>
              {count(lifetime.born)} were born after the first dump, and {count(lifetime.died)} of those have died.
            </p>
            <table class="plain">
              {lifetime.ages
                .filter(({ age, eligible }) => age > 0 && eligible > 0)
                .map(({ age, reached, eligible }) => (
                  <tr>
                    <td class="wide">Still alive after {counted(age, "dump")}</td>
                    <td class="number">
                      {percent(reached, eligible)} <Meter fraction={reached / eligible} />
                    </td>
                  </tr>
                ))}
            </table>
          </>
        )
      }
    </Await>
  );
}

/** One for each loader that has defined it. A class with no instance is not in the histogram, but is among the dominators. */
function Statics({ name, dump }: Subject) {
  const histogram = useAnalysis("histogram", { class: name, dump }).answer;
  const alone = useAnalysis("dominators", { class: name, dump, top: SHOWN }).answer;
  const ids = new Set([
    ...(histogram?.classes.map((row) => row.class_object_id) ?? []),
    ...(alone?.objects?.filter(({ stands_for }) => stands_for === name).map(({ id }) => id) ?? []),
  ]);
  return histogram && ids.size > 0 && !name.endsWith("]") ? (
    <section class="card tree">
      <h2>Static fields</h2>
      {[...ids].slice(0, Number(SHOWN)).map((id) => (
        <ObjectRow
          key={id}
          object={{ id, class: "java.lang.Class", stands_for: name }}
          dump={String(histogram.dump)}
          startsOpen={histogram.classes.length === 0}
        />
      ))}
    </section>
  ) : null;
}

function ClassPage({ params: { name = "", dump }, setParams }: ViewProps) {
  return (
    <div class="page">
      <header>
        <h1>
          <Name name={name} />
        </h1>
        <span class="spacer" />
        <DumpChoice label="Dump" unset="Latest" value={dump} onChange={(chosen) => setParams({ dump: chosen })} />
      </header>
      <section class="card">
        <h2>Who holds them</h2>
        <Holders name={name} dump={dump} />
      </section>
      {dumpCount.value > 1 && (
        <div class="pair">
          <section class="card">
            <h2>Live bytes by birth</h2>
            <LayerChart by="birth" onlyClass={name} />
          </section>
          <section class="card">
            <h2>How long they live</h2>
            <Survival name={name} />
          </section>
        </div>
      )}
      <Statics name={name} dump={dump} />
      <section class="card tree">
        <h2>Those that retain most</h2>
        <ObjectList filter={{ class: name, dump }} rows={Number(SHOWN)} />
      </section>
    </div>
  );
}

registerView({
  id: "class",
  workspace: "heap",
  title: ({ name = "Class" }) => splitName(name)[1],
  Component: ClassPage,
  place: "main",
  order: 5,
  isDetail: true,
  needsServer: true,
});
