import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium, firefox, type Browser } from "playwright-core";

/** What the variable names, or the first of those programs on the path. */
function find(variable: string, ...names: string[]): string {
  const onPath = (process.env.PATH ?? "").split(":").flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`no ${names[0]} found; install it, or set ${variable}`);
  return path;
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: find("CHROMIUM", "chromium", "chromium-browser"),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** This channel drives an unpatched Firefox, by WebDriver BiDi. */
export function launchFirefox(): Promise<Browser> {
  return firefox.launch({ channel: "moz-firefox", executablePath: find("FIREFOX", "firefox-esr", "firefox") });
}
