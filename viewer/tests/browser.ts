import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Browser } from "playwright-core";

/** What the variable names, or the first of those programs on the path. */
export function findProgram(variable: string, ...names: string[]): string {
  const onPath = (process.env.PATH ?? "").split(":").flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`no ${names[0]} found; install it, or set ${variable}`);
  return path;
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser"),
    args: ["--disable-gpu", "--disable-quic"],
  });
}
