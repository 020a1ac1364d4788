// Runs other programs from the project's root. It imports no package, as it also installs them.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Whether the program ran and succeeded. Its output is shown.
 * @param {string} program
 * @param {string[]} args
 */
export function attempt(program, ...args) {
  // On Windows, npm and npx are batch files, which only a shell can start.
  const shell = process.platform === "win32" && ["npm", "npx"].includes(program);
  return spawnSync(program, args, { cwd: root, stdio: "inherit", shell }).status === 0;
}

/**
 * Ends this process if the program fails.
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, ...args) {
  if (!attempt(program, ...args)) fail(`${program} ${args.join(" ")} failed.`);
}

/**
 * What the program prints, or nothing if it fails.
 * @param {string} program
 * @param {string[]} args
 */
export function read(program, ...args) {
  const done = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return done.status === 0 ? done.stdout.trim() : undefined;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
