// Finds a Chromium for the browser tests and benchmarks, or installs one.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt, read, run } from "./run.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];

/** The path in LEVELSCOPE_CHROMIUM, or else one on PATH. With neither, Playwright uses its own. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.LEVELSCOPE_CHROMIUM || candidates.find((path) => existsSync(path));
}

export function installChromium() {
  if (findChromium()) return;
  const isRoot = process.getuid?.() === 0;
  const apt = (/** @type {string[]} */ ...args) =>
    isRoot ? attempt("apt-get", ...args) : attempt("sudo", "-n", "apt-get", ...args);
  // Ubuntu's package of this name is only a stub for a snap.
  const isDebian = read("sh", "-c", ". /etc/os-release && echo $ID") === "debian";
  if (isDebian && apt("update") && apt("install", "-y", "chromium")) return;
  run("npx", "playwright", "install", "chromium");
}

/** Keeps the browser off the network, and lets it draw WebGL without a GPU. */
export const launchOptions = {
  executablePath: findChromium(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--enable-unsafe-swiftshader",
  ],
};
