import init from "../generated/levelscope.js";
import wasmUrl from "../generated/levelscope_bg.wasm?url";
import { App } from "./app";
import { Studio } from "./studio";

async function start(): Promise<void> {
  // Compiled once, and handed to each worker. Not streamed, as that needs a host that knows the MIME type.
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`its engine did not load (${response.status})`);
  const module = await WebAssembly.compile(await response.arrayBuffer());
  await init({ module_or_path: module });
  customElements.define("levelscope-app", App);
  const studio = new Studio(module);
  await studio.resume();
  document.body.replaceChildren(new App(studio));
}

start().catch((error: unknown) => {
  const message = document.createElement("p");
  message.role = "alert";
  message.textContent = `Levelscope cannot start: ${error instanceof Error ? error.message : error}.`;
  document.body.replaceChildren(message);
});
