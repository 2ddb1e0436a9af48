// The JSON of heaplapse calls. A part that was not grouped by is absent, and an absent caller's are null.

export interface CallSide {
  class?: string | null;
  id?: number | null;
  method_class?: string | null;
  method?: string | null;
}

export interface Call extends CallSide {
  caller_class?: string | null;
  caller_id?: number | null;
  caller_method_class?: string | null;
  caller_method?: string | null;
  descriptor?: string;
  caller_descriptor?: string;
  count: number;
}

export interface CallStack {
  thread: number;
  thread_name: string;
  frames: { class: string; method: string }[];
}

export interface CalledObject {
  id: number;
  class: string;
  received: number;
  destroyed: boolean;
}

interface Census {
  folded: number;
  rows: number;
  classes: { class: string; instances?: number }[];
  stacks: CallStack[];
}

export interface Calls extends Census {
  total: number;
  calls: Call[];
}

export interface CalledObjects extends Census {
  objects: CalledObject[];
}

export type Creator = CallSide & { is_exact: boolean };
