// Where the tiles come from, and the controls of a live program.
import { useState } from "preact/hooks";
import type { State, TileSource } from "../api/backend";
import { command, state } from "../state/session";
import { Check } from "../ui/controls";
import { goToEvent, isConnected } from "./tape";

function statusOf({ file, tiles }: State): string {
  if (!tiles.is_server)
    return tiles.phase !== "running" ? file.name : file.is_growing ? `Following ${file.name}` : `Reading ${file.name}…`;
  if (isConnected.value && !tiles.spaces) return `Waiting for ${tiles.address}`;
  const where = `${tiles.name || "The server"} at ${tiles.address}`;
  return {
    idle: "",
    running: `${where} is running`,
    pausing: `Pausing ${where}…`,
    paused: `${where} is paused`,
    stepping: `${where} runs until its next event`,
    ended: `Disconnected from ${tiles.address}`,
    failed: `Lost ${tiles.address}`,
  }[tiles.phase];
}

function steer(action: string): void {
  goToEvent(undefined);
  void command(`tiles/${action}`);
}

function LiveControls({ phase }: TileSource) {
  return (
    <>
      <span class="buttons">
        <button disabled={phase !== "running"} onClick={() => steer("pause")}>
          Pause
        </button>
        <button disabled={phase === "running"} onClick={() => steer("resume")}>
          Resume
        </button>
        <button disabled={phase !== "paused"} onClick={() => steer("step")}>
          Step
        </button>
      </span>
      <button onClick={() => void command("tiles/disconnect")}>Disconnect</button>
    </>
  );
}

function ConnectForm({ known }: { known: string }) {
  const [address, setAddress] = useState(known);
  const [pause, setPause] = useState(false);
  const connect = (event: Event) => {
    event.preventDefault();
    void command("tiles/connect", { address: address.trim(), pause });
  };
  return (
    <form onSubmit={connect}>
      <input
        aria-label="GCspy server"
        placeholder="GCspy server, HOST:PORT"
        value={address}
        onInput={(event) => setAddress(event.currentTarget.value)}
      />
      <Check checked={pause} onChange={setPause}>
        Pause on connect
      </Check>
      <button>Connect</button>
    </form>
  );
}

export function Connection() {
  const now = state.value;
  if (!now) return null;
  const { file, tiles } = now;
  return (
    <div class="toolbar connection">
      <span class={`lamp ${tiles.is_server || file.is_growing ? tiles.phase : ""}`} />
      <span role="status" title={tiles.info}>
        {statusOf(now)}
      </span>
      {file.pid > 0 && !tiles.address && (
        <span class="faint">To pause and step the program, attach with --gcspy 0.</span>
      )}
      {tiles.phase === "paused" && tiles.event_count === 0 && <span class="faint">Step shows its next event.</span>}
      {tiles.is_server && !isConnected.value && tiles.event_count > 0 && (
        <span class="faint">Connecting again drops these events; save the trace first.</span>
      )}
      <span class="spacer" />
      {isConnected.value ? <LiveControls {...tiles} /> : <ConnectForm known={tiles.address} />}
      {tiles.is_server && file.kind !== "none" && (
        <button onClick={() => void command("tiles/replay")}>Show the file</button>
      )}
      {tiles.event_count > 0 && (
        <a class="button" href="api/tiles/trace" download>
          Save trace
        </a>
      )}
    </div>
  );
}
