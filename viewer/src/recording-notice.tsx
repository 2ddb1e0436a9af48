import type { FailureCode } from "./api/failure";
import { counted } from "./format";
import { dumpCount, info, infoFailure, isImported, state } from "./state/session";
import { Notice, sentence } from "./ui/notice";

const FAULTS_OF_THE_FILE: FailureCode[] = ["damaged", "truncated", "over limit"];

/** Says so if the recording is damaged, cut short or without a dump. */
export function RecordingNotice() {
  const file = state.value?.file;
  if (!info.value) {
    const failure = infoFailure.value;
    return failure ? (
      <Notice tone="bad" title="This recording cannot be read">
        {sentence(failure.message)}
        {FAULTS_OF_THE_FILE.includes(failure.code) && " heaplapse verify says more."}
      </Notice>
    ) : null;
  }
  const isCutShort = info.value.truncated && !file?.is_growing;
  const { interval = "off" } = info.value.properties;
  if (dumpCount.value === 0) {
    return file?.is_growing ? (
      <Notice title="Waiting for the first dump">
        {interval === "off" ? "This recording takes dumps only on request" : `A dump comes every ${interval}`}. Take one
        with {file.pid > 0 && "Dump now, above, or "}heaplapse dump {info.value.pid}.
      </Notice>
    ) : (
      <Notice tone="warning" title="This recording has no whole dump">
        {isCutShort ? "The file ends early." : "It ended before its first."} Record for longer, with a shorter interval,
        or with --on-exit on.
      </Notice>
    );
  }
  if (isCutShort && isImported.value) {
    return (
      <Notice tone="warning" title="The HPROF file is cut short">
        Its objects up to there are shown. What the missing ones held has no path to a root.
      </Notice>
    );
  }
  return isCutShort ? (
    <Notice tone="warning" title="The file ends early">
      The JVM may have been killed, or the file was copied while it was written. Its{" "}
      {counted(dumpCount.value, "whole dump")} {dumpCount.value === 1 ? "is" : "are"} shown.
    </Notice>
  ) : null;
}
