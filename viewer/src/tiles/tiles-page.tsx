import { useEffect, useState } from "preact/hooks";
import { Dock } from "../dock/dock";
import { RecordingNotice } from "../recording-notice";
import { backend, command } from "../state/session";
import { Notice, sentence } from "../ui/notice";
import { Connection } from "./connection";
import { isConnected, source, spaceNames } from "./tape";
import { Timeline } from "./timeline";

function Trouble() {
  const tiles = source.value;
  if (!tiles?.is_server)
    return tiles?.phase === "failed" ? (
      <Notice tone="bad" title="The tiles stop here">
        {sentence(tiles.message)}
      </Notice>
    ) : null;
  if (tiles.phase !== "failed") return null;
  return (
    <Notice tone="bad" title={`The connection to ${tiles.address} is lost`}>
      {sentence(tiles.message)}{" "}
      {tiles.event_count > 0 && "The events so far are still here; save the trace to keep them. "}Connect again once the
      program runs.
    </Notice>
  );
}

const PATIENCE_MS = 1000;

/** The protocol has no refusal: a server that has a client lets the next one wait. */
function Waiting() {
  const [isLong, setLong] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLong(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, []);
  return isLong && isConnected.value ? (
    <Notice tone="warning" title="Another GCspy client seems to hold this server">
      It serves one client at a time, and has not answered this one. Close the other, and this one goes on. For a JVM,
      heaplapse status PID names the client.
    </Notice>
  ) : (
    <p class="hint">Waiting for the spaces…</p>
  );
}

export function TilesPage() {
  const phase = source.value?.phase;
  // A file's tiles take a pass over all of it, so that waits until they are wanted.
  useEffect(() => void (phase === "idle" && command("tiles/replay")), [phase]);
  return (
    <>
      {!backend.isReport && <Connection />}
      <Trouble />
      {!source.value?.is_server && phase !== "failed" && <RecordingNotice />}
      <Timeline />
      {spaceNames.value.length > 0 ? (
        <Dock name="tiles" layoutKey={`tiles: ${spaceNames.value.join()}`} />
      ) : (
        phase !== "failed" && <Waiting />
      )}
    </>
  );
}
