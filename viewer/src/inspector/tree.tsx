// Rows that open in place. Every tree of the heap is made of them.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format";

interface TreeRowProps {
  title: ComponentChildren;
  figures?: ComponentChildren[];
  isOpen?: boolean;
  /** Without it the row has nothing below. */
  onToggle?: (isOpen: boolean) => void;
  children?: ComponentChildren;
}

const Figures = ({ figures }: { figures: ComponentChildren[] }) => (
  <>
    {figures.map((figure) => (
      <span class="number">{figure}</span>
    ))}
  </>
);

/** A click anywhere on it but a link opens it. Its children are made only then. */
export function TreeRow({ title, figures = [], isOpen = false, onToggle, children }: TreeRowProps) {
  const onClick = ({ target }: MouseEvent) => {
    if (!(target instanceof Element && target.closest("a")) && getSelection()?.type !== "Range") onToggle?.(!isOpen);
  };
  return (
    <div class="node">
      <div class={onToggle ? "row opens" : "row"} onClick={onClick}>
        <button class="twisty" aria-label="Open or close" aria-expanded={isOpen} disabled={!onToggle} />
        <span class="title">{title}</span>
        <Figures figures={figures} />
      </div>
      {isOpen && onToggle && <div class="below">{children}</div>}
    </div>
  );
}

export function TreeHeading({ title, figures }: { title: string; figures: string[] }) {
  return (
    <div class="row heading">
      <span class="title">{title}</span>
      <Figures figures={figures} />
    </div>
  );
}

/** Its children, the next page, are made once they are asked for. */
export function More({ left, children }: { left: number; children: ComponentChildren }) {
  const [isWanted, setWanted] = useState(false);
  if (left <= 0) return null;
  return isWanted ? (
    <>{children}</>
  ) : (
    <button class="more" onClick={() => setWanted(true)}>
      Show more of the other {count(left)}
    </button>
  );
}
