// The JSON of heaplapse gclog --chart.

export interface GcGroup {
  kind: string;
  cause?: string;
  count: number;
  total_ms?: number;
  mean_ms?: number;
  p99_ms?: number;
  max_ms?: number;
}

export interface Extent {
  min_bytes: number;
  mean_bytes: number;
  max_bytes: number;
  last_bytes: number;
}

export type HeapPoint = [from: number, to: number, before: number | null, after: number, committed: number | null];
export type Span = [from: number, to: number, longestMs: number, totalMs: number, kind: number];

export interface GcPoints {
  heap: HeapPoint[];
  pauses: Span[];
  concurrent: Span[];
  stalls: Span[];
  kinds: Pick<GcGroup, "kind" | "cause">[];
  is_merged: boolean;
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
  pause_p99_ms?: number;
  allocation_bytes_per_s?: number;
  allocation_is_lower_bound?: boolean;
  unknown_lines: number;
  heap: Record<string, Extent | undefined>;
  trend: { verdict: "unknown" | "steady" | "rising_unproven" | "rising"; text: string };
  pauses: GcGroup[];
  concurrent: GcGroup[];
  cycles: GcGroup[];
  stalls: GcGroup[];
  pause_histogram: { from_ms: number; below_ms?: number; count: number }[];
  chart: GcPoints;
}
