// An object that opens in place, into its contents, its fields and the objects that point to it.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { withKeys } from "../api/optional-keys";
import type { Item, ItemPart, Life, Member, Tie } from "../api/questions";
import { count, size } from "../format";
import { backend, hasValues } from "../state/session";
import { useAnalysis } from "../state/use-analysis";
import { nameOf, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { More, TreeRow } from "./tree";

type Part = "contents" | "fields" | "referrers";

interface Subject {
  id: number;
  dump: string;
}

const PAGE = 120;

const usePage = ({ id, dump }: Subject, offset: number) =>
  useAnalysis("object", {
    id: String(id),
    from: dump,
    to: dump,
    members: "on",
    top: String(PAGE),
    offset: offset ? String(offset) : undefined,
  });

interface ObjectRowProps {
  object: ItemPart | null;
  dump: string;
  label?: ComponentChildren;
  note?: ComponentChildren;
  /** Figures that come before its retained size. */
  figures?: string[];
  opens?: Part;
  startsOpen?: boolean;
}

export function ObjectRow({ object, dump, label, note, figures = [], opens, startsOpen = false }: ObjectRowProps) {
  const [isOpen, setOpen] = useState(startsOpen);
  const id = object?.id;
  return (
    <TreeRow
      isOpen={isOpen}
      onToggle={id && !backend.isReport ? setOpen : undefined}
      figures={[...figures, object?.retained_bytes === undefined ? "" : size(object.retained_bytes)]}
      title={
        <>
          {label !== undefined && <span class="label">{label}</span>}
          {id && (
            <ObjectLink
              id={id}
              name={nameOf({ class: object.class ?? "", stands_for: object.stands_for })}
              dump={dump}
            />
          )}
          <span class="value">{object ? object.value : "null"}</span>
          {note && <span class="faint">{note}</span>}
        </>
      }
    >
      {id && <Inspector id={id} dump={dump} opens={opens} />}
    </TreeRow>
  );
}

function MemberRow({ member: { name, type, value, target, strength }, dump }: { member: Member; dump: string }) {
  const note = target
    ? strength !== "strong" && strength
    : target === undefined && value === undefined
      ? `${type}, not recorded`
      : type;
  return <ObjectRow label={name} object={target === undefined ? { value } : target} dump={dump} note={note} />;
}

function ItemRow({ item: { position, key, value }, dump }: { item: Item; dump: string }) {
  if (key === undefined) return <ObjectRow label={`[${position}]`} object={value} dump={dump} />;
  const label = key?.id ? (
    <>
      <ObjectLink id={key.id} name={key.value ? undefined : key.class} dump={dump} /> {key.value} ⇒
    </>
  ) : (
    `${key?.value ?? "null"} ⇒`
  );
  return <ObjectRow label={label} object={value} dump={dump} />;
}

function ReferrerRow({ tie, dump }: { tie: Tie; dump: string }) {
  return (
    <ObjectRow
      object={{ ...tie, value: "" }}
      dump={dump}
      opens="referrers"
      note={`by ${tie.through}${tie.strength === "strong" ? "" : `, ${tie.strength}`}`}
    />
  );
}

function sizeOf(life: Life, part: Part): number {
  return (
    { contents: life.contents?.recorded, fields: life.member_count, referrers: life.dumps[0]?.in.count }[part] ?? 0
  );
}

interface PageProps extends Subject {
  part: Part;
  offset: number;
}

function Rows({ life, ...page }: PageProps & { life: Life }) {
  const { dump, part, offset } = page;
  return (
    <>
      {part === "contents" && life.contents?.items.map((item) => <ItemRow item={item} dump={dump} />)}
      {part === "fields" &&
        withKeys(life, "members").members.map((member) => <MemberRow member={member} dump={dump} />)}
      {part === "referrers" && life.dumps[0]?.in.gained.map((tie) => <ReferrerRow tie={tie} dump={dump} />)}
      <More left={sizeOf(life, part) - offset - PAGE}>
        <LaterPage {...page} offset={offset + PAGE} />
      </More>
    </>
  );
}

function LaterPage(page: PageProps) {
  return (
    <Await pending={usePage(page, page.offset)} what="Reading more">
      {(life) => <Rows life={life} {...page} />}
    </Await>
  );
}

function Section({ life, startsOpen, ...page }: PageProps & { life: Life; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const { contents, stands_for, dumps } = life;
  const rows = sizeOf(life, page.part);
  const title = { contents: "Contents", fields: stands_for ? "Static fields" : "Fields", referrers: "Referrers" }[
    page.part
  ];
  const isRoot = page.part === "referrers" && Boolean(dumps[0]?.roots);
  if (rows === 0 && page.part !== "referrers") return null;
  return (
    <TreeRow
      isOpen={isOpen && rows > 0}
      onToggle={rows > 0 ? setOpen : undefined}
      title={
        <span class="faint">
          {title}: {count(rows)}
          {page.part === "contents" && contents && contents.size > rows && ` recorded of ${count(contents.size)}`}
          {isRoot && "; it is a root"}
        </span>
      }
    >
      <Rows life={life} {...page} />
    </TreeRow>
  );
}

/** It opens the contents, or else the fields, unless it is told otherwise. */
export function Inspector({ opens, ...subject }: Subject & { opens?: Part | Part[] }) {
  return (
    <Await pending={usePage(subject, 0)} what="Reading the object">
      {(life) => {
        const opened = [opens ?? (life.contents?.recorded ? "contents" : "fields")].flat();
        return life.dumps.length === 0 ? (
          <p class="faint">Dump {subject.dump} does not have it.</p>
        ) : (
          (["contents", "fields", "referrers"] as const).map((part) => (
            <Section
              key={`${subject.id} ${subject.dump} ${part}`}
              life={life}
              part={part}
              offset={0}
              startsOpen={opened.includes(part)}
              {...subject}
            />
          ))
        );
      }}
    </Await>
  );
}

export function HowToGetValues() {
  return hasValues.value ? null : (
    <p class="faint">
      This recording has no numbers and no texts. To see them, record with <span class="name">--values on</span>, or
      open an HPROF file.
    </p>
  );
}
