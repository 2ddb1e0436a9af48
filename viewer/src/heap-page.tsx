import { Dock } from "./dock/dock";
import { RecordingNotice } from "./recording-notice";
import { backend, info, infoFailure, materials, state } from "./state/session";

export function HeapPage() {
  if (state.value?.file.kind === "recording" && !info.value && !infoFailure.value) return null;
  const subjects = materials.value;
  return (
    <>
      <RecordingNotice />
      {subjects.length > 0 && (
        <Dock name="heap" layoutKey={[...subjects, ...(backend.isReport ? ["report"] : [])].join()} />
      )}
    </>
  );
}
