// The wasm modules. Each is fetched and compiled once, however many workers and embeds use it.
import full from "../../generated/full_bg.wasm?url";
import importer from "../../generated/importer_bg.wasm?url";
import first from "../../generated/levelscope_bg.wasm?url";
import type { ModuleName } from "./messages";

const ADDRESSES: Record<ModuleName, string> = { first, full, importer };
const modules = new Map<ModuleName, Promise<WebAssembly.Module>>();

export function compiled(name: ModuleName): Promise<WebAssembly.Module> {
  // Not streamed, as that needs a host that knows the MIME type.
  const module = modules.get(name) ?? download(ADDRESSES[name]).then((bytes) => WebAssembly.compile(bytes));
  modules.set(name, module);
  module.catch(() => modules.delete(name));
  return module;
}

async function download(address: string): Promise<BufferSource> {
  // Node fetches no files. Naming its module this way keeps bundlers from looking for it.
  if (address.startsWith("file:")) return process.getBuiltinModule("node:fs").readFileSync(new URL(address));
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok)
    throw new Error(`a part of Levelscope did not load (${response?.status ?? "no connection"})`);
  return response.arrayBuffer();
}
