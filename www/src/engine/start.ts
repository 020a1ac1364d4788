import init from "../../generated/levelscope.js";
import { compiled } from "./modules";

let started: Promise<unknown> | undefined;

/** Readies this thread's own instance, which draws and reads scenes. */
export async function startEngine(): Promise<void> {
  const module_or_path = await compiled("first");
  started ??= init({ module_or_path });
  await started;
}
