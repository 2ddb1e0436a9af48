// Classes, objects, paths and stacks. A report has no pages for them, and shows them as plain text.
import type { ComponentChildren } from "preact";
import type { Params } from "../api/backend";
import type { Arguments, Creator, Retainer } from "../api/questions";
import { count, counted, splitName } from "../format";
import { hrefTo } from "../state/route";
import { backend } from "../state/session";

export const nameOf = ({ stands_for, class: type }: Pick<Retainer, "class" | "stands_for">) =>
  stands_for ? `class ${stands_for}` : type;

export function Link({ to, params, children }: { to: string; params: Params; children: ComponentChildren }) {
  return backend.isReport ? <span>{children}</span> : <a href={hrefTo(to, params)}>{children}</a>;
}

export function Name({ name }: { name: string }) {
  const [inPackage, rest] = splitName(name);
  return (
    <span class="name" title={name}>
      <span class="faint">{inPackage}</span>
      {rest}
    </span>
  );
}

export function ClassLink({ name, dump }: { name: string; dump?: string }) {
  return (
    <Link to="class" params={{ name, dump }}>
      <Name name={name} />
    </Link>
  );
}

export type ObjectFilter = Arguments["objects"];

/** A number of objects, which leads to their list. */
export function Count({ value, of }: { value: number; of?: ObjectFilter }) {
  return value > 0 && of ? (
    <Link to="objects" params={of}>
      {count(value)}
    </Link>
  ) : (
    <>{count(value)}</>
  );
}

function placeOf(holder: string): [string, Params] {
  const threads = /^threads named ([^,]*)/.exec(holder)?.[1];
  if (threads) return ["threads", { name: threads }];
  if (holder === "virtual threads") return ["threads", {}];
  if (holder === "(loaded classes)") return ["loaders", {}];
  return [
    "objects",
    { holder: holder === "(weak references only)" ? "(no strong path)" : holder.replace(/ \(repeated\)$/, "*") },
  ];
}

/** To what it holds. */
export function HolderLink({ holder, dump }: { holder: string; dump?: string }) {
  const [view, params] = placeOf(holder);
  return (
    <Link to={view} params={{ ...params, dump }}>
      <Name name={holder} />
    </Link>
  );
}

export function ObjectLink({ id, name, dump }: { id: number; name?: string; dump?: string }) {
  return (
    <Link to="object" params={{ id: String(id), dump }}>
      {name && (
        <>
          <Name name={name} />{" "}
        </>
      )}
      <span class="name">#{id}</span>
    </Link>
  );
}

export function FoldedPath({ path }: { path: string }) {
  return (
    <ol class="chain">
      {path.split(" -> ").map((step) => (
        <li>{step}</li>
      ))}
    </ol>
  );
}

export function Stack({ frames }: { frames: string[] }) {
  return (
    <ol class="stack">
      {frames.map((frame) => (
        <li>
          <span class="faint">at </span>
          <Name name={frame} />
        </li>
      ))}
    </ol>
  );
}

const FRAMES_SHOWN = 6;

/** Its outer frames are folded away. */
export function ShortStack({ frames }: { frames: string[] }) {
  return (
    <>
      <Stack frames={frames.slice(0, FRAMES_SHOWN)} />
      {frames.length > FRAMES_SHOWN && (
        <details>
          <summary>{counted(frames.length - FRAMES_SHOWN, "more frame")}</summary>
          <Stack frames={frames.slice(FRAMES_SHOWN)} />
        </details>
      )}
    </>
  );
}

export function CreatorLink({ creator: { class: type, id, method, is_exact } }: { creator: Creator }) {
  if (!type) return <span>untraced code</span>;
  return (
    <span>
      {id ? <ObjectLink id={id} name={type} /> : <ClassLink name={type} />} in <span class="name">{method}</span>
      {!is_exact && ", as most of their class were"}
    </span>
  );
}
