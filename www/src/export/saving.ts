// What the export menu's buttons do.
import { html, nothing, render } from "lit";
import { download, stemOf } from "../document/download";
import { Lane, resultOf } from "../engine/lane";
import { openDialog } from "../ui/dialog";
import type { Workbench } from "../workbench";
import { pictureOf } from "./pictures";

/** Shorter work shows no dialog. */
const NOTICEABLE_MS = 300;
const TYPES = {
  csv: "text/csv",
  geojson: "application/geo+json",
  json: "application/json",
  graphml: "application/graphml+xml",
};

type Make = (progress: (share: number) => void, signal: AbortSignal) => Promise<Blob>;

/** Its dialog also keeps the scene from being edited in the middle of an export. */
async function save(bench: Workbench, root: ParentNode, ending: string, make: Make): Promise<void> {
  const name = `${stemOf(bench.project.scene)}-${ending.toLowerCase().replaceAll(" ", "-")}`;
  const [dialog, stop] = [openDialog(root, "Exporting"), new AbortController()];
  const show = (share?: number): void =>
    void render(
      html`<header><h2>Making ${name}</h2><button @click=${() => dialog.close()}>Cancel</button></header><progress value=${share ?? nothing}></progress>`,
      dialog,
    );
  dialog.addEventListener("close", () => stop.abort());
  show();
  const timer = setTimeout(() => dialog.showModal(), NOTICEABLE_MS);
  try {
    const file = await make(show, stop.signal);
    if (!stop.signal.aborted) download(name, file);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    dialog.close();
    dialog.remove();
  }
}

export function savePicture(
  bench: Workbench,
  root: ParentNode,
  what: "Map" | number,
  format: "PNG" | "SVG",
): Promise<void> {
  return save(
    bench,
    root,
    `${what === "Map" ? what : (bench.plots[what]?.title.replace(/[,%]/g, "") ?? "")}.${format}`,
    () => pictureOf(bench, what, format),
  );
}

export async function saveAnimation(bench: Workbench, root: ParentNode): Promise<void> {
  const { clock } = bench.tool;
  if (clock)
    await save(bench, root, "animation.webm", async (progress, signal) =>
      (await import("./animation")).record(bench, clock, progress, signal),
    );
}

/** Writes the tool's export with this index. */
export async function saveData(bench: Workbench, root: ParentNode, index: number): Promise<void> {
  const { tool } = bench;
  const item = tool.exports?.()[index];
  if (!item) return;
  const { title, format, table } = item;
  await save(bench, root, `${title}.${format}`, async (progress, signal) => {
    // Some of a tool's questions are asked only once others have their answers.
    await bench.settled();
    signal.throwIfAborted();
    const requests = tool.exports?.()[index]?.requests.filter((request) => request !== undefined) ?? [];
    const [lane, { snapshot, scene }] = [new Lane(), bench.project];
    signal.addEventListener("abort", () => lane.stop());
    const ticket = lane.ask<"export">(
      snapshot,
      { type: "export", format, table, requests, settings: scene.settings },
      progress,
    );
    const { text } = await resultOf(ticket).finally(() => lane.stop());
    return new Blob([text], { type: TYPES[format] });
  });
}
