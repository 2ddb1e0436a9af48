const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const grouping = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const compacting = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export const count = (value: number) => grouping.format(value);
export const roughCount = (value: number) => compacting.format(value);
export const counted = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (part: number, whole: number) => (whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : "n/a");
export const clockTime = (ms: number) => new Date(ms).toLocaleTimeString("en-GB");

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(1, Math.abs(bytes))) / 10), UNITS.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${UNITS[power]}`;
}

export const signedSize = (bytes: number) => (bytes > 0 ? "+" : "") + size(bytes);

export function duration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 7_200_000) return `${(ms / 60_000).toFixed(0)} min`;
  return ms < 360_000_000 ? `${(ms / 3_600_000).toFixed(1)} h` : `${count(ms / 86_400_000)} days`;
}

/** To three digits, as the pauses of a concurrent collector need. */
export const fineDuration = (ms: number) =>
  ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${Number((ms / 1000).toPrecision(3))} s`;

/** Each name without its package, or with as much of that as tells it from the others. */
export function distinctNames(names: string[]): (name: string) => string {
  const ending = (name: string, parts: number) => {
    const [inPackage, rest] = splitName(name);
    return [...inPackage.split(".").slice(0, -1), rest].slice(-parts).join(".");
  };
  return (name) => {
    let parts = 1;
    while (
      ending(name, parts) !== name &&
      names.some((other) => other !== name && ending(other, parts) === ending(name, parts))
    )
      parts++;
    return ending(name, parts);
  };
}

/** The package with its last dot, and the rest. */
export function splitName(name: string): [string, string] {
  const end = /^(?:[a-z_]\w*\.)*/.exec(name)?.[0].length ?? 0;
  return [name.slice(0, end), name.slice(end)];
}
