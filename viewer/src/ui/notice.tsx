import type { ComponentChildren } from "preact";
import type { Progress } from "../api/backend";
import { backend } from "../state/session";
import type { Pending } from "../state/use-analysis";

interface NoticeProps {
  tone?: "plain" | "good" | "warning" | "bad";
  title: string;
  children?: ComponentChildren;
}

export function Notice({ tone = "plain", title, children }: NoticeProps) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}

export const sentence = (message: string) =>
  `${message.charAt(0).toUpperCase()}${message.slice(1).trim().replace(/\.$/, "")}.`;

export function ProgressBar({ progress, what }: { progress: Progress; what: string }) {
  const { is_waiting, dump, dump_count } = progress;
  const detail = is_waiting ? "waiting its turn" : dump > 0 && `reading dump ${dump} of ${dump_count}`;
  return (
    <div class="progress">
      <span>{detail ? `${what}: ${detail}` : `${what}…`}</span>
      {dump > 0 && dump < dump_count ? (
        <progress aria-label={what} value={dump} max={dump_count} />
      ) : (
        <progress aria-label={what} />
      )}
    </div>
  );
}

/** An analysis's progress, its failure, or what the child makes of its answer. */
export function Await<T>({
  pending,
  what,
  children,
}: {
  pending: Pending<T>;
  what: string;
  children: (answer: T) => ComponentChildren;
}) {
  if (pending.failure)
    return (
      <Notice tone="warning" title={`${what} failed`}>
        {sentence(pending.failure.message)} {!backend.isReport && <button onClick={pending.retry}>Try again</button>}
      </Notice>
    );
  if (pending.answer !== undefined) return <>{children(pending.answer)}</>;
  return pending.progress ? <ProgressBar progress={pending.progress} what={what} /> : null;
}
