import { Dock } from "./dock/dock";
import { RecordingNotice } from "./recording-notice";
import { backend, dumpCount, hasLog, info, infoProblem, state } from "./state/session";

export function HeapPage() {
  if (state.value?.file.kind === "recording" && !info.value && !infoProblem.value) return null;
  const subjects = [dumpCount.value > 0 && "heap", hasLog.value && "log"].filter(Boolean);
  return (
    <>
      <RecordingNotice />
      {subjects.length > 0 && (
        <Dock name="heap" layoutKey={[...subjects, ...(backend.isReport ? ["report"] : [])].join()} />
      )}
    </>
  );
}
