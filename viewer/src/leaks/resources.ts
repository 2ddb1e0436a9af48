import type { Leaks, ResourceCourse } from "../api/questions";
import { count, duration, size } from "../format";

interface Wording {
  title: string;
  format: (amount: number) => string;
  /** What runs out, where that differs from the title. */
  limit?: string;
}

export const RESOURCES: Record<ResourceCourse["resource"], Wording> = {
  heap: { title: "The heap", format: size },
  direct_buffers: { title: "Direct buffers", format: size, limit: "direct memory" },
  mapped_buffers: { title: "Mapped buffers", format: size },
  metaspace: { title: "Metaspace", format: size },
  classes: { title: "Classes", format: count },
  threads: { title: "Threads", format: count },
  descriptors: { title: "Descriptors", format: count, limit: "file descriptors" },
  resident: { title: "Resident memory", format: size, limit: "the container's memory" },
  native: { title: "Other native memory", format: size },
};

export const outsideTheHeap = ({ resources }: Leaks) => resources.filter(({ resource }) => resource !== "heap");

/** A sentence about the limit that is reached first, if any is. */
export function exhaustion({ resources }: Leaks): string | undefined {
  const soonest = Math.min(...resources.map(({ exhausted_in_ms }) => exhausted_in_ms ?? Infinity));
  const first = resources.find(({ exhausted_in_ms }) => exhausted_in_ms === soonest);
  if (first?.limit === undefined) return undefined;
  const { title, format, limit = title.toLowerCase() } = RESOURCES[first.resource];
  return `At this pace ${limit} (${format(first.limit)}) will run out in ${duration(soonest)}.`;
}
