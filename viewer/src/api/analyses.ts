// The JSON of heaplapse's commands, as far as the viewer reads it.

import type { Creator } from "./calls";

export interface Dump {
  dump: number;
  time_ms: number;
  label: string;
  engine: string;
  objects: number;
  bytes: number;
  new: number;
  died: number;
  pause_ms: number;
}

export interface Info {
  truncated: boolean;
  pid: number;
  properties: Record<string, string | undefined>;
  dumps: Dump[];
  abandoned: { reason: string }[];
}

export interface ClassRow {
  class: string;
  objects: number;
  bytes: number;
  new: number;
  survived: number;
  died: number;
  loader_id: number;
  loader_class: string | null;
}

export interface Layer {
  class?: string | null;
  born_from?: number;
  born_to?: number;
  objects: number[];
  bytes: number[];
}

export interface Suspect {
  class: string;
  holder: string;
  folded_path: string;
  path: string[];
  other_holders: string[];
  retained_bytes: number;
  instances: number;
  bytes_per_dump: number;
  bytes_per_hour: number;
  generations: number;
  example_id: number;
  examples: { id: number; key: string | null; value: string }[];
  creator?: Creator;
  allocation_stack: string[];
  history: { dump: number; bytes: number }[];
}

export interface Leaks {
  enough_dumps: boolean;
  from: number;
  to: number;
  suspects: Suspect[];
}

export interface Fates {
  born: number;
  born_bytes: number;
  died: number;
  died_bytes: number;
  survived: number;
  still_alive?: number;
  still_alive_bytes?: number;
}

export type DiffRow = Fates & { class?: string; holder?: string };

export interface Named {
  id: number;
  class: string;
  stands_for?: string;
}

export interface Retainer extends Named {
  bytes: number;
  retained_bytes: number;
  dominator_id: number;
  strong: boolean;
}

export interface RetainingGroup {
  class: string;
  loader_id: number;
  objects: number;
  bytes: number;
  retained_bytes: number;
}

export interface Tie extends Named {
  through: string;
  strength: string;
  value?: string;
}

export interface TieChanges {
  count: number;
  gained: Tie[];
  lost: Tie[];
}

export interface Stage {
  dump: number;
  retained_bytes: number;
  strong: boolean;
  roots: number;
  in: TieChanges;
  out: TieChanges;
  value?: string;
  fields?: { name: string; type: string; value: string }[];
}

export interface Life {
  class: string;
  stands_for?: string;
  thread?: string;
  bytes: number;
  born: number;
  last_seen: number;
  died: number | null;
  creator?: Creator;
  allocation_stack: string[];
  address?: number;
  dumps: Stage[];
}

export interface ObjectPath {
  thread: string | null;
  steps: (Named & { through: string; repeats: number; period: number })[];
}

export interface ClassPath {
  folded_path: string;
  objects: number;
  bytes: number;
  example_id: number;
}

export interface Lifetime {
  born: number;
  died: number;
  ages: { age: number; eligible: number; reached: number }[];
}

interface Wasteful {
  holder: string;
  wasted_bytes: number;
  example_id: number;
}

export type DuplicateString = Wasteful & { text: string; whole: boolean; copies: number };
export type SparseCollections = Wasteful & {
  class: string;
  collections: number;
  empty: number;
  slots: number;
  used_slots: number;
};

export interface Waste {
  string_bytes: number;
  collection_bytes: number;
  strings: DuplicateString[];
  collections: SparseCollections[];
}
