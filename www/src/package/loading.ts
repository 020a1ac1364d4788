// The package's wasm modules, each started once, and the bytes that they are given.
export type Content = string | Uint8Array | ArrayBuffer | Blob;

async function started<
  T extends { default(options: { module_or_path: WebAssembly.Module }): Promise<unknown> },
>(name: "full" | "importer", glue: Promise<T>): Promise<T> {
  const module_or_path = await (await import("../engine/modules.js")).compiled(name);
  // Two calls at once would each make an instance, and the second would orphan the first's objects.
  instances[name] ??= glue.then((loaded) => loaded.default({ module_or_path }));
  await instances[name];
  return glue;
}
const instances: Record<string, Promise<unknown>> = {};

/** @internal */
export function importer(): Promise<typeof import("../../generated/importer.js")> {
  return started("importer", import("../../generated/importer.js"));
}

export async function bytesOf(name: string, content: Content): Promise<Uint8Array> {
  const blob = new Blob([content as BlobPart]);
  (await importer()).checkSize(name, blob.size);
  return new Uint8Array(await blob.arrayBuffer());
}

export function refusal(message: string): Error {
  return Object.assign(new Error(message), { name: "InputError" });
}

/** @internal */
export function engine(): Promise<typeof import("../../generated/full.js")> {
  return started("full", import("../../generated/full.js"));
}
