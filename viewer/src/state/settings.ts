// What is remembered from one visit to the next.
import { computed, signal } from "@preact/signals";
import type { SerializedDockview } from "dockview";
import { messageOf } from "../api/failure";
import { backend, complaint } from "./session";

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
let hasUnsavedChoice = false;
let saving: number | undefined;
let lastSave = Promise.resolve();

export async function loadSettings(): Promise<void> {
  settings.value = (await backend.loadSettings().catch(() => ({}))) as Settings;
}

const merged = (old: Settings, change: Settings): Settings => ({
  ...old,
  ...change,
  layouts: { ...old.layouts, ...change.layouts },
  colors: { ...old.colors, ...change.colors },
});

/** Another page may have saved its own changes since. */
async function save(): Promise<void> {
  const change = unsaved;
  const isChosen = hasUnsavedChoice;
  unsaved = {};
  hasUnsavedChoice = false;
  try {
    await backend.saveSettings(merged((await backend.loadSettings()) as Settings, change));
  } catch (error) {
    unsaved = merged(change, unsaved);
    // The layout changes at every click, so only a theme or a colour that the user has just chosen is worth a message.
    if (isChosen) complaint.value = `this holds only until the page is closed: ${messageOf(error)}`;
  }
}

/** Where they cannot be saved, they still hold until the page is closed. */
export function changeSettings(change: Settings): void {
  settings.value = merged(settings.peek(), change);
  hasUnsavedChoice ||= !change.layouts;
  unsaved = merged(unsaved, change);
  clearTimeout(saving);
  saving = window.setTimeout(() => void (lastSave = lastSave.then(save)), SAVE_AFTER_MS);
}
