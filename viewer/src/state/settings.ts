// What is remembered from one visit to the next.
import { computed, signal } from "@preact/signals";
import type { SerializedDockview } from "dockview";
import { backend } from "./session";

export interface Settings {
  theme?: "light" | "dark";
  layouts?: Record<string, SerializedDockview | undefined>;
  /** By the name of a stream, of an enumeration's value, or of a part of the interface. */
  colors?: Record<string, string | undefined>;
}

const SAVE_AFTER_MS = 200;
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = signal(darkSystem.matches ? "dark" : "light");
darkSystem.onchange = () => (systemTheme.value = darkSystem.matches ? "dark" : "light");

export const settings = signal<Settings>({});
export const theme = computed(() => settings.value.theme ?? systemTheme.value);
export const customColors = computed(() => settings.value.colors);

let unsaved: Settings = {};
let saving: number | undefined;
let lastSave = Promise.resolve();

export async function loadSettings(): Promise<void> {
  settings.value = (await backend.loadSettings().catch(() => ({}))) as Settings;
}

const merged = (old: Settings, change: Settings): Settings => ({
  ...old,
  ...change,
  layouts: { ...old.layouts, ...change.layouts },
});

/** Another page may have saved its own changes since. */
async function save(): Promise<void> {
  const change = unsaved;
  unsaved = {};
  await backend.saveSettings(merged((await backend.loadSettings()) as Settings, change));
}

/** Where they cannot be saved, they still hold until the page is closed. */
export function changeSettings(change: Settings): void {
  settings.value = merged(settings.peek(), change);
  unsaved = merged(unsaved, change);
  clearTimeout(saving);
  saving = window.setTimeout(() => void (lastSave = lastSave.then(save).catch(() => {})), SAVE_AFTER_MS);
}
