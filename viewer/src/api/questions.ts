// Made from the table of questions in query/. A test holds it to that table, and says how to make it again.

export type Cell = number | string | null;

export type ErrorCode =
  | "stopped"
  | "truncated"
  | "damaged"
  | "wrong kind"
  | "unsupported"
  | "over limit"
  | "out of memory"
  | "input/output error"
  | "invalid argument"
  | "wrong usage"
  | "not found"
  | "unanswerable"
  | "cancelled";

export interface Arguments {
  leaks: {
    from?: string | undefined;
    to?: string | undefined;
    check?: string | undefined;
    "min-bytes"?: string | undefined;
    "min-objects"?: string | undefined;
    class?: string | undefined;
    ignore?: string | undefined;
    top?: string | undefined;
  };
  suspects: {
    dump?: string | undefined;
    top?: string | undefined;
  };
  timeline: {
    by?: string | undefined;
    class?: string | undefined;
    top?: string | undefined;
  };
  diff: {
    from?: string | undefined;
    to?: string | undefined;
    "alive-at"?: string | undefined;
    by?: string | undefined;
    class?: string | undefined;
    top?: string | undefined;
  };
  lifetimes: {
    from?: string | undefined;
    to?: string | undefined;
    class?: string | undefined;
    top?: string | undefined;
  };
  dominators: {
    dump?: string | undefined;
    by?: string | undefined;
    under?: string | undefined;
    direct?: string | undefined;
    class?: string | undefined;
    sort?: string | undefined;
    fold?: string | undefined;
    top?: string | undefined;
  };
  branches: {
    dump?: string | undefined;
    top?: string | undefined;
  };
  threads: {
    dump?: string | undefined;
    name?: string | undefined;
    group?: string | undefined;
    grouped?: string | undefined;
    top?: string | undefined;
    offset?: string | undefined;
  };
  loaders: {
    dump?: string | undefined;
    top?: string | undefined;
    offset?: string | undefined;
  };
  objects: {
    dump?: string | undefined;
    class?: string | undefined;
    born?: string | undefined;
    "born-from"?: string | undefined;
    "born-to"?: string | undefined;
    "alive-at"?: string | undefined;
    "dead-by"?: string | undefined;
    holder?: string | undefined;
    under?: string | undefined;
    like?: string | undefined;
    sort?: string | undefined;
    skip?: string | undefined;
    top?: string | undefined;
    values?: string | undefined;
  };
  sql: {
    query: string;
    dump?: string | undefined;
    top?: string | undefined;
  };
  path: {
    id?: string | undefined;
    dump?: string | undefined;
    class?: string | undefined;
    top?: string | undefined;
  };
  object: {
    id: string;
    from?: string | undefined;
    to?: string | undefined;
    top?: string | undefined;
    offset?: string | undefined;
    members?: string | undefined;
  };
  waste: {
    dump?: string | undefined;
    top?: string | undefined;
  };
  calls: {
    class?: string | undefined;
    id?: string | undefined;
    "method-class"?: string | undefined;
    method?: string | undefined;
    "caller-class"?: string | undefined;
    "caller-id"?: string | undefined;
    "caller-method-class"?: string | undefined;
    "caller-method"?: string | undefined;
    involving?: string | undefined;
    constructions?: string | undefined;
    inherited?: string | undefined;
    by?: string | undefined;
    instances?: string | undefined;
    descriptors?: string | undefined;
    objects?: string | undefined;
    "per-class"?: string | undefined;
    dump?: string | undefined;
    change?: string | undefined;
    top?: string | undefined;
  };
  gclog: {
    from?: string | undefined;
    to?: string | undefined;
    chart?: string | undefined;
  };
  info: Record<string, never>;
  histogram: {
    dump?: string | undefined;
    top?: string | undefined;
    sort?: string | undefined;
    class?: string | undefined;
  };
}

export interface Answers {
  leaks: Leaks;
  suspects: HeapSuspects;
  timeline: Timeline;
  diff: Difference;
  lifetimes: Lifetimes;
  dominators: Dominators;
  branches: Branches;
  threads: Threads;
  loaders: Loaders;
  objects: ObjectList;
  sql: SqlRows;
  path: Paths;
  object: Life;
  waste: Waste;
  calls: Calls;
  gclog: GcLog;
  info: Info;
  histogram: Histogram;
}

export interface Leaks {
  truncated: boolean;
  verdict: "leak" | "growing" | "steady" | "unknown";
  enough_dumps: boolean;
  dumps_needed: number;
  is_sampled: boolean;
  from: number;
  to: number;
  dump_count: number;
  duration_ms: number;
  grown_bytes: number;
  unexplained_bytes: number;
  is_accepted: boolean;
  holders: HolderGrowth[];
  resources: ResourceCourse[];
  with_cleaners: CleanedClass[];
  suspects: Suspect[];
  row_count: number;
  out_of_memory_dump?: number;
  fails_check: boolean;
  is_inferred?: boolean;
  files?: ComparedFile[];
}

export interface HolderGrowth {
  holder: string;
  class: string | null;
  judgement: "fluctuating" | "shrank" | "levelled_off" | "slowing" | "unclear" | "bounded" | "moved" | "class_loading" | "awaits_collection" | "follows_keys" | "trifle" | "ignored" | "leak";
  grown_bytes: number;
  native_grown_bytes: number;
}

export interface ResourceCourse {
  resource: "heap" | "direct_buffers" | "mapped_buffers" | "metaspace" | "classes" | "threads" | "descriptors" | "resident" | "native";
  first: number;
  last: number;
  is_rising: boolean;
  limit?: number;
  exhausted_in_ms?: number;
}

export interface CleanedClass {
  class: string;
  objects: number;
}

export interface Suspect {
  kind: "collection" | "chain" | "backlog" | "array" | "repeats" | "native_buffers" | "threads" | "local" | "thread_local" | "jni_references" | "classes" | "loaders" | "finalizers" | "cleaners" | "cleared_references" | "self_held_referents";
  text: string;
  class: string;
  holder: string;
  path: string[];
  folded_path: string;
  other_holders: string[];
  retained_bytes: number;
  native_bytes: number;
  example_id: number;
  examples: Example[];
  severity: "low" | "medium" | "high";
  grown_bytes: number;
  native_grown_bytes: number;
  instances: number;
  instances_per_dump: number;
  objects_per_dump: number;
  bytes_per_dump: number;
  bytes_per_hour: number;
  repeats: boolean;
  grows_in_size: boolean;
  generations: number;
  keys?: KeyCounts;
  creator?: Creator;
  allocation_stack: string[];
  samples: number;
  samples_at_stack: number;
  history: SuspectAtDump[];
}

export interface ComparedFile {
  name: string;
  time_ms: number;
  objects: number;
  bytes: number;
  program: string;
  is_of_other_program: boolean;
}

export interface Example {
  id: number;
  key_id?: number;
  key: string | null;
  value: string;
  grown_bytes?: number;
}

export interface KeyCounts {
  kept: number;
  added: number;
  removed: number;
}

export interface Creator {
  class?: string | null;
  id?: number | null;
  method_class?: string | null;
  method?: string | null;
  is_exact: boolean;
}

export interface SuspectAtDump {
  dump: number;
  instances: number;
  objects: number;
  bytes: number;
}

export interface HeapSuspects {
  truncated: boolean;
  dump: number;
  object_count: number;
  bytes: number;
  native_bytes: number;
  heap_max_bytes?: number;
  least_bytes: number;
  largest_holder: string | null;
  largest_holder_bytes: number;
  soft_bytes: number;
  soft_holder: string | null;
  unreached_bytes: number;
  unreached_class: string | null;
  out_of_memory?: ExhaustedThread;
  suspects: HeapSuspect[];
  row_count: number;
}

export interface ExhaustedThread {
  id: number;
  name: string;
  stack: string[];
}

export interface HeapSuspect {
  kind: "collection" | "chain" | "backlog" | "array" | "repeats" | "native_buffers" | "threads" | "local" | "thread_local" | "jni_references" | "classes" | "loaders" | "finalizers" | "cleaners" | "cleared_references" | "self_held_referents";
  text: string;
  class: string;
  holder: string;
  path: string[];
  folded_path: string;
  other_holders: string[];
  retained_bytes: number;
  native_bytes: number;
  example_id: number;
  examples: Example[];
  share_percent: number;
  instances: number;
  owners: number;
  accumulation_point?: AccumulationPoint;
  made_of: ClassPart[];
}

export interface AccumulationPoint {
  id: number;
  class: string;
  stands_for?: string;
}

export interface ClassPart {
  class: string;
  objects: number;
  bytes: number;
}

export interface Timeline {
  truncated: boolean;
  dumps: number;
  dump_numbers: number[];
  layers: Layer[];
  resources?: ResourceSeries;
}

export interface Layer {
  class?: string | null;
  born_from?: number;
  born_to?: number;
  objects: number[];
  bytes: number[];
}

export interface ResourceSeries {
  heap_max: number[];
  direct_bytes: number[];
  direct_max: number[];
  mapped_bytes: number[];
  metaspace_bytes: number[];
  classes: number[];
  threads: number[];
  descriptors: number[];
  descriptor_limit: number[];
  resident_bytes: number[];
  resident_heap_bytes: number[];
  agent_bytes: number[];
  memory_limit: number[];
  resident_file_bytes: number[];
  untouched_bytes: number[];
  native_bytes: number[];
}

export interface Difference {
  truncated: boolean;
  from: number;
  to: number;
  alive_at?: number;
  born: number;
  born_bytes: number;
  died: number;
  died_bytes: number;
  survived: number;
  survived_bytes: number;
  still_alive?: number;
  still_alive_bytes?: number;
  classes?: DiffRow[];
  holders?: DiffRow[];
  row_count: number;
  is_inferred?: boolean;
  files?: ComparedFile[];
}

export interface DiffRow {
  class?: string;
  holder?: string;
  born: number;
  born_bytes: number;
  died: number;
  died_bytes: number;
  survived: number;
  survived_bytes: number;
  still_alive?: number;
  still_alive_bytes?: number;
}

export interface Lifetimes {
  truncated: boolean;
  from: number;
  to: number;
  classes: Lifetime[];
  row_count: number;
}

export interface Lifetime {
  class: string;
  born: number;
  died: number;
  from_start: number;
  ages: AgeBand[];
}

export interface AgeBand {
  age: number;
  alive: number;
  eligible: number;
  reached: number;
}

export interface Dominators {
  truncated: boolean;
  dump: number;
  object_count: number;
  bytes: number;
  row_count?: number;
  objects?: Retainer[];
  classes?: RetainingGroup[];
  loaders?: RetainingGroup[];
}

export interface Retainer {
  id: number;
  class: string;
  stands_for?: string;
  field?: string;
  thread?: string;
  bytes: number;
  retained_bytes: number;
  soft_bytes: number;
  native_bytes: number;
  dominator_id: number;
  listed_under_id: number;
  strong: boolean;
}

export interface RetainingGroup {
  class: string;
  loader_id: number;
  objects: number;
  bytes: number;
  retained_bytes: number;
}

export interface Branches {
  truncated: boolean;
  dump: number;
  bytes: number;
  bands: BirthBand[];
  branches: Branch[];
  row_count: number;
}

export interface BirthBand {
  born_from: number;
  born_to: number;
}

export interface Branch {
  parent: number;
  name: string;
  field?: string;
  id?: number;
  class?: string;
  stands_for?: string;
  objects: number;
  bytes: number;
  retained_bytes: number;
  bytes_by_band: number[];
}

export interface Threads {
  truncated: boolean;
  dump: number;
  thread_count: number;
  virtual_count: number;
  retained_bytes: number;
  groups: ThreadGroup[];
  group_count: number;
  threads: Thread[];
  row_count: number;
}

export interface ThreadGroup {
  name: string;
  state: "UNKNOWN" | "NEW" | "RUNNABLE" | "BLOCKED" | "WAITING" | "TIMED_WAITING" | "TERMINATED";
  threads: number;
  retained_bytes: number;
  largest_id: number;
}

export interface Thread {
  id: number;
  class: string;
  stands_for?: string;
  name: string;
  state: "UNKNOWN" | "NEW" | "RUNNABLE" | "BLOCKED" | "WAITING" | "TIMED_WAITING" | "TERMINATED";
  is_virtual: boolean;
  ran_out_of_memory: boolean;
  retained_bytes: number;
  group: number;
  lacks_frames: boolean;
  frames: StackFrame[];
  thread_locals: ThreadLocal[];
}

export interface StackFrame {
  class: string;
  method: string;
  file: string;
  line: number;
  locals: Local[];
}

export interface ThreadLocal {
  key: string;
  key_id?: number;
  id: number;
  class: string;
  stands_for?: string;
  retained_bytes: number;
  value?: string;
}

export interface Local {
  id: number;
  class: string;
  stands_for?: string;
  retained_bytes: number;
  value?: string;
  is_shared: boolean;
}

export interface Loaders {
  truncated: boolean;
  dump: number;
  loaders: Loader[];
  row_count: number;
  stopped_count: number;
  duplicate_classes: DuplicateClass[];
  duplicate_count: number;
}

export interface Loader {
  id: number;
  class: string;
  name: string | null;
  parent_id: number;
  classes: number;
  objects: number;
  retained_bytes: number;
  is_stopped: boolean;
  strong: boolean;
  pinned_by?: Pin;
}

export interface DuplicateClass {
  class: string;
  copies: number;
  loader_ids: number[];
}

export interface Pin {
  holder: string;
  id: number;
  class: string;
  stands_for?: string;
  thread?: string;
  path: string[];
  folded_path: string;
}

export interface ObjectList {
  truncated: boolean;
  dump: number;
  row_count: number;
  bytes: number;
  skip: number;
  objects: ListedObject[];
}

export interface ListedObject {
  id: number;
  class: string;
  stands_for?: string;
  bytes: number;
  born: number;
  retained_bytes: number;
  value?: string;
}

export interface SqlRows {
  truncated: boolean;
  columns: string[];
  rows: Partial<Record<string, Cell>>[];
  has_more: boolean;
}

export interface Paths {
  truncated: boolean;
  dump: number;
  id?: number;
  reached?: "strongly" | "weakly" | "no";
  paths: Path[];
  row_count: number;
}

export interface Path {
  start?: "root" | "class";
  length?: number;
  thread?: string | null;
  steps?: PathStep[];
  path: string[];
  folded_path?: string;
  objects?: number;
  bytes?: number;
  example_id?: number;
}

export interface PathStep {
  through: string;
  id: number;
  class: string;
  stands_for?: string;
  repeats: number;
  period: number;
}

export interface Life {
  truncated: boolean;
  id: number;
  class: string;
  stands_for?: string;
  thread?: string;
  bytes?: number;
  address?: number;
  has_identity?: boolean;
  born?: number;
  last_seen?: number;
  died?: number | null;
  allocation_stack?: string[];
  creator?: Creator;
  dumps: Stage[];
  contents?: Contents;
  members?: Member[];
  member_count?: number;
}

export interface Stage {
  dump: number;
  retained_bytes: number;
  strong: boolean;
  roots: number;
  in: TieChanges;
  out: TieChanges;
  value?: string;
  fields?: FieldValue[];
}

export interface Contents {
  dump: number;
  kind: "elements" | "entries" | "primitives";
  size: number;
  recorded: number;
  offset: number;
  items: Item[];
}

export interface Member {
  name: string;
  type: string;
  value?: string;
  target?: ItemPart | null;
  strength?: string;
}

export interface TieChanges {
  count: number;
  gained: Tie[];
  gained_count: number;
  lost: Tie[];
  lost_count: number;
}

export interface FieldValue {
  name: string;
  type: string;
  value: string;
}

export interface Item {
  position: number;
  key?: ItemPart | null;
  value: ItemPart | null;
}

export interface ItemPart {
  id?: number;
  class?: string;
  stands_for?: string;
  retained_bytes?: number;
  value?: string;
}

export interface Tie {
  id: number;
  class: string;
  stands_for?: string;
  through: string;
  strength: string;
  value?: string;
}

export interface Waste {
  truncated: boolean;
  dump: number;
  string_bytes: number;
  collection_bytes: number;
  strings: DuplicateString[];
  string_rows: number;
  collections: SparseCollections[];
  collection_rows: number;
  duplicate_array_bytes: number;
  duplicate_arrays: WastefulGroup[];
  duplicate_array_rows: number;
  sparse_array_bytes: number;
  sparse_arrays: WastefulGroup[];
  sparse_array_rows: number;
  box_bytes: number;
  boxes: WastefulGroup[];
  box_rows: number;
}

export interface DuplicateString {
  whole: boolean;
  text: string;
  length: number;
  copies: number;
  wasted_bytes: number;
  holder: string;
  short_holder: string;
  example_id: number;
}

export interface SparseCollections {
  class: string;
  within: string | null;
  collections: number;
  empty: number;
  slots: number;
  used_slots: number;
  wasted_bytes: number;
  holder: string;
  short_holder: string;
  example_id: number;
}

export interface WastefulGroup {
  class: string;
  objects: number;
  empty?: number;
  wasted_bytes: number;
  holder: string;
  short_holder: string;
  example_id: number;
}

export interface Calls {
  truncated: boolean;
  traced: string;
  method_count: number;
  dump?: number;
  folded: number;
  rows: number;
  total?: number;
  calls?: Call[];
  objects?: CalledObject[];
  classes: CalledClass[];
  stacks: CallStack[];
  skipped: SkippedMethod[];
}

export interface Call {
  caller_class?: string | null;
  caller_id?: number | null;
  caller_method_class?: string | null;
  caller_method?: string | null;
  caller_descriptor?: string;
  class?: string | null;
  id?: number | null;
  method_class?: string | null;
  method?: string | null;
  descriptor?: string;
  count: number;
}

export interface CalledObject {
  id: number;
  class: string;
  received: number;
  sent: number;
  destroyed: boolean;
}

export interface CalledClass {
  class: string;
  superclass: string;
  constructed: number;
  destroyed: number;
  instances?: number;
}

export interface CallStack {
  thread: number;
  thread_name: string;
  frames: CallFrame[];
}

export interface SkippedMethod {
  method_class: string;
  method: string;
  reason: string;
}

export interface CallFrame {
  class: string;
  id: number | null;
  method_class: string;
  method: string;
}

export interface GcLog {
  collector?: string;
  runs: number;
  origin_ms?: number;
  from_s?: number;
  to_s?: number;
  axis_is_uptime?: boolean;
  running_ms?: number;
  throughput_percent?: number;
  pause_count: number;
  pause_total_ms?: number;
  pause_max_ms?: number;
  pause_mean_ms?: number;
  pause_p50_ms?: number;
  pause_p90_ms?: number;
  pause_p95_ms?: number;
  pause_p99_ms?: number;
  pause_p999_ms?: number;
  unknown_lines: number;
  lost_lines: number;
  heap: Partial<Record<string, Extent>>;
  allocation_bytes_per_s?: number;
  allocation_is_lower_bound?: boolean;
  trend: Trend;
  pauses: GcGroup[];
  concurrent: GcGroup[];
  cycles: GcGroup[];
  stalls: GcGroup[];
  pause_histogram: PauseBand[];
  chart?: GcPoints;
}

export interface Extent {
  min_bytes: number;
  mean_bytes: number;
  max_bytes: number;
  last_bytes: number;
}

export interface Trend {
  verdict: "unknown" | "steady" | "rising_unproven" | "rising" | "exhausted";
  text: string;
  run?: number;
  first_bytes?: number;
  last_bytes?: number;
  bytes_per_hour?: number;
  exhausted_at_s?: number;
}

export interface GcGroup {
  kind: string;
  cause?: string;
  count: number;
  total_ms?: number;
  max_ms?: number;
  mean_ms?: number;
  p50_ms?: number;
  p90_ms?: number;
  p95_ms?: number;
  p99_ms?: number;
  p999_ms?: number;
}

export interface PauseBand {
  from_ms: number;
  below_ms?: number;
  count: number;
}

export interface GcPoints {
  heap: HeapPoint[];
  pauses: Span[];
  concurrent: Span[];
  stalls: Span[];
  breaks: number[];
  is_merged: boolean;
  kinds: GcKind[];
}

export type HeapPoint = [
  from: number,
  to: number,
  before: number | null,
  after: number,
  committed: number | null,
];

export type Span = [
  from: number,
  to: number,
  longestMs: number,
  totalMs: number,
  kind: number,
];

export interface GcKind {
  kind: string;
  cause?: string;
}

export interface Info {
  truncated: boolean;
  file?: string;
  damaged: boolean;
  pid: number;
  start_ms: number;
  end_ms?: number;
  end_reason: string | null;
  properties: Partial<Record<string, string>>;
  dumps: Dump[];
  abandoned: AbandonedDump[];
}

export interface Dump {
  dump: number;
  time_ms: number;
  label: string;
  trigger: string;
  engine: string;
  objects: number;
  bytes: number;
  new: number;
  survived: number;
  returned: number;
  died: number;
  pointers: number;
  roots: number;
  pause_ms: number;
  pauses: number;
  heap_used_bytes: number;
  heap_committed_bytes: number;
  file_bytes: number;
  unreached_objects?: number;
  unreached_bytes?: number;
  unexplained_bytes?: number;
  resources?: Resources;
}

export interface AbandonedDump {
  after_dump: number;
  time_ms: number;
  pause_ms: number;
  reason: string;
}

export interface Resources {
  heap_max: number;
  direct_bytes: number;
  direct_max: number;
  mapped_bytes: number;
  metaspace_bytes: number;
  classes: number;
  threads: number;
  descriptors: number;
  descriptor_limit: number;
  resident_bytes: number;
  resident_heap_bytes: number;
  agent_bytes: number;
  memory_limit: number;
  resident_file_bytes: number;
  untouched_bytes: number;
  native_bytes: number;
}

export interface Histogram {
  truncated: boolean;
  dump: number;
  objects: number;
  bytes: number;
  new: number;
  died: number;
  scanned: boolean;
  classes: ClassRow[];
  row_count: number;
}

export interface ClassRow {
  class: string;
  objects: number;
  bytes: number;
  new: number;
  survived: number;
  returned: number;
  died: number;
  class_object_id: number;
  loader_id: number;
  loader_class: string | null;
  name_is_shared?: boolean;
  unreached_objects?: number;
  unreached_bytes?: number;
}
