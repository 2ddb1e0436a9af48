// Classes, objects, paths and stacks. A report has no pages for them, and shows them as plain text.
import type { ComponentChildren } from "preact";
import type { Params } from "../api/backend";
import type { Creator, Retainer } from "../api/questions";
import { splitName } from "../format";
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

/** To the class that has the field, if it names one. */
export function HolderLink({ holder, dump }: { holder: string; dump?: string }) {
  const owner = /^(\S+)\.[^.\s]+$/.exec(holder)?.[1];
  return owner ? (
    <Link to="class" params={{ name: owner, dump }}>
      <Name name={holder} />
    </Link>
  ) : (
    <Name name={holder} />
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

export function CreatorLink({ creator: { class: type, id, method, is_exact } }: { creator: Creator }) {
  if (!type) return <span>untraced code</span>;
  return (
    <span>
      {id ? <ObjectLink id={id} name={type} /> : <ClassLink name={type} />} in <span class="name">{method}</span>
      {!is_exact && ", as most of their class were"}
    </span>
  );
}
