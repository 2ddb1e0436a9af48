import "dockview/dist/styles/dockview.css";
import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/heap.css";
import "./styles/tree.css";
import "./styles/calls.css";
import "./styles/tiles.css";

import { effect } from "@preact/signals";
import { render } from "preact";
import { useState } from "preact/hooks";
import { PanelMenu } from "./dock/dock";
import { HeapPage } from "./heap-page";
import { hrefTo, route } from "./state/route";
import { backend, command, complaint, followSession, hasLog, info, isServerLost, state } from "./state/session";
import { changeSettings, loadSettings, theme } from "./state/settings";
import { TilesPage } from "./tiles/tiles-page";
import { IconButton } from "./ui/controls";
import { Notice, sentence } from "./ui/notice";

function Subject() {
  const file = state.value?.file;
  const { main, host, jvm_version, collector } = info.value?.properties ?? {};
  const details = [
    file?.compared_files ? `${file.compared_files} files up to ${file.name}` : file?.name,
    state.value?.log?.name,
    !!info.value?.pid && `pid ${info.value.pid}${host ? ` on ${host}` : ""}`,
    jvm_version && `JDK ${jvm_version.replace(/[+-].*/, "")}`,
    collector,
  ];
  return (
    <span class="subject">
      {main && <strong>{main}</strong>} <span class="faint">{details.filter(Boolean).join(" · ")}</span>
    </span>
  );
}

function DumpButton() {
  const [isBusy, setBusy] = useState(false);
  const isHeld = state.value?.tiles.phase === "paused";
  const dump = () => {
    setBusy(true);
    void command("dump").then(() => setBusy(false));
  };
  return (
    <button
      disabled={isBusy || isHeld}
      title={isHeld ? "Step or resume the program first" : "It pauses the program"}
      onClick={dump}
    >
      {isBusy ? "Dumping…" : "Dump now"}
    </button>
  );
}

function App() {
  const file = state.value?.file;
  const hasHeap = file?.kind === "recording" || hasLog.value;
  const hasTiles = file?.kind !== "none" || Boolean(state.value?.tiles.is_server);
  const showsTiles = !hasHeap || (hasTiles && route.value.view === "tiles");
  return (
    <>
      <header class="top">
        <span class="brand">
          <svg viewBox="0 0 18 18" aria-hidden="true">
            <path d="M1 12h4v5H1z" />
            <path d="M7 7h4v10H7z" />
            <path d="M13 1h4v16h-4z" />
          </svg>
          heaplapse
        </span>
        {hasHeap && hasTiles && (
          <nav>
            <a href={hrefTo("overview")} aria-current={!showsTiles}>
              Heap over time
            </a>
            <a href={hrefTo("tiles")} aria-current={showsTiles}>
              Tiles
            </a>
          </nav>
        )}
        <Subject />
        {file?.is_growing && !isServerLost.value && <span class="badge live">Live</span>}
        {backend.isReport && <span class="badge">Report</span>}
        {file &&
          file.pid > 0 &&
          (file.is_growing ? (
            <DumpButton />
          ) : (
            <span class="badge" title="For a new recording of this JVM, run heaplapse view again">
              The recording has ended
            </span>
          ))}
        <PanelMenu />
        <IconButton
          icon="theme"
          label="Light or dark"
          onClick={() => changeSettings({ theme: theme.value === "dark" ? "light" : "dark" })}
        />
      </header>
      {isServerLost.value && (
        <Notice tone="bad" title="The connection to heaplapse view is lost">
          If it has ended, run it again and open the new URL that it prints. This page keeps what it has, and keeps
          trying.
        </Notice>
      )}
      {complaint.value && (
        <Notice tone="warning" title={sentence(complaint.value)}>
          <button onClick={() => (complaint.value = "")}>Dismiss</button>
        </Notice>
      )}
      {file && (showsTiles ? <TilesPage /> : <HeapPage />)}
    </>
  );
}

async function start(): Promise<void> {
  await Promise.all([loadSettings(), followSession()]);
  effect(() => void (document.documentElement.dataset.theme = theme.value));
  effect(
    () =>
      void (document.title = [
        info.value?.properties.main ?? (state.value?.file.name || state.value?.log?.name),
        "heaplapse",
      ]
        .filter(Boolean)
        .join(" · ")),
  );
  render(<App />, document.getElementById("app") ?? document.body);
}

void start();
