// A tree of retained sizes: each box is as wide as what its object keeps alive.
import type { VNode } from "preact";
import type { Retainer } from "../api/questions";
import { size, splitName } from "../format";
import { nameOf } from "./names";
import { categoryColor } from "./palette";

export interface Branch {
  object: Retainer;
  children: Branch[];
}

const LEVELS = 8;
const LEVEL_HEIGHT = 26;
const NARROWEST = 0.002;

/** The objects come largest first, so each comes after its dominator. */
export function branchesOf(objects: Retainer[]): Branch[] {
  const byId = new Map(objects.map((object): [number, Branch] => [object.id, { object, children: [] }]));
  const tops: Branch[] = [];
  for (const branch of byId.values()) (byId.get(branch.object.dominator_id)?.children ?? tops).push(branch);
  return tops;
}

export function Icicle({ tops, whole, onPick }: { tops: Branch[]; whole: number; onPick: (object: Retainer) => void }) {
  const boxes: VNode[] = [];
  const colors = new Map<string, string>();
  let depth = 0;
  const place = (branches: Branch[], start: number, level: number) => {
    for (const { object, children } of level < LEVELS ? branches : []) {
      const share = object.retained_bytes / whole;
      if (share < NARROWEST) return;
      if (!colors.has(object.class)) colors.set(object.class, categoryColor(colors.size));
      depth = Math.max(depth, level + 1);
      const style = {
        left: `${100 * start}%`,
        width: `${100 * share}%`,
        top: `${level * LEVEL_HEIGHT}px`,
        background: colors.get(object.class),
      };
      boxes.push(
        <button
          style={style}
          title={`${nameOf(object)} #${object.id}: ${size(object.retained_bytes)}`}
          onClick={() => onPick(object)}
        >
          {share > 0.03 &&
            `${object.stands_for ? "class " : ""}${splitName(object.stands_for ?? object.class)[1]} · ${size(object.retained_bytes)}`}
        </button>,
      );
      place(children, start, level + 1);
      start += share;
    }
  };
  place(tops, 0, 0);
  return (
    <div class="icicle" style={{ height: `${depth * LEVEL_HEIGHT}px` }}>
      {boxes}
    </div>
  );
}
