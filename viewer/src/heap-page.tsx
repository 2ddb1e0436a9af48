import { Dock } from "./dock/dock";
import { RecordingNotice } from "./recording-notice";
import { backend, info, infoFailure, materials, state } from "./state/session";
import { STARTING } from "./state/use-analysis";
import { ProgressBar } from "./ui/notice";

export function HeapPage() {
  if (state.value?.file.kind === "recording" && !info.value && !infoFailure.value)
    return <ProgressBar progress={STARTING} what={`Reading ${state.value.file.name}`} />;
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
