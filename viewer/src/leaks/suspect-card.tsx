// What a suspect of a leak and one of a single dump have in common.
import type { ComponentChildren } from "preact";
import type { HeapSuspect, Suspect } from "../api/questions";
import { CopyButton } from "../ui/controls";
import { ClassLink, FoldedPath, HolderLink, Name, ObjectLink } from "../ui/names";

interface SuspectCardProps {
  suspect: Suspect | HeapSuspect;
  rank: number;
  dump?: string;
  badge: ComponentChildren;
  figures: ComponentChildren;
  /** What follows the path and the sentence in a copy. */
  lines: string[];
  beside: ComponentChildren;
  children?: ComponentChildren;
}

export function SuspectCard({ suspect, rank, dump, badge, figures, lines, beside, children }: SuspectCardProps) {
  return (
    <article class="card suspect">
      <header>
        <span class="rank">{rank}</span>
        <h3>
          <ClassLink name={suspect.class} dump={dump} />
        </h3>
        <span class="faint">held by</span>
        <HolderLink holder={suspect.holder} dump={dump} />
        {badge}
        <span class="spacer" />
        <span>
          Example <ObjectLink id={suspect.example_id} dump={dump} />
        </span>
        <CopyButton text={() => [suspect.folded_path, suspect.text, ...lines].join("\n")} />
      </header>
      <div>
        <p class="diagnosis">{suspect.text}</p>
        <dl class="figures">{figures}</dl>
        <h4>Path from a root</h4>
        <FoldedPath path={suspect.folded_path} />
        <details>
          <summary>Every step</summary>
          <ol class="stack">
            {suspect.path.map((step) => (
              <li>
                <Name name={step} />
              </li>
            ))}
          </ol>
        </details>
        {suspect.other_holders.map((holder) => (
          <p>
            Also held through <HolderLink holder={holder} dump={dump} />
          </p>
        ))}
        {suspect.examples.length > 0 && <h4>Such as</h4>}
        <ul class="ties">
          {suspect.examples.map(({ id, key, value }) => (
            <li>
              <ObjectLink id={id} dump={dump} />{" "}
              <span class="value">{key === null || key === value ? value : `${key} ⇒ ${value}`}</span>
            </li>
          ))}
        </ul>
        {children}
      </div>
      {beside}
    </article>
  );
}
