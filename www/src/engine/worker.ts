// Runs jobs in the order asked, in slices short enough for a cancel to get through.
import type { Choices, Request } from "../../generated/api";
import importerUrl from "../../generated/importer_bg.wasm?url";
import { Engine, initSync, type Job } from "../../generated/levelscope.js";
import type { FromWorker, Snapshot, ToWorker } from "./messages";

const SLICE_MS = 12;

const queue = new Map<number, { request: Request; job?: Job }>();
let snapshot: Snapshot | undefined;
let engine: Engine | undefined;
let importerLoaded: Promise<unknown> | undefined;
let waking = false;

// Unlike a timer, a message to oneself is never throttled.
const alarm = new MessageChannel();
alarm.port1.onmessage = (): void => {
  waking = false;
  work();
};

function send(message: FromWorker): void {
  postMessage(message, { transfer: buffersIn(message) });
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (value instanceof Float64Array) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}

function report(id: number, error: unknown): void {
  if (error instanceof Error && error.name === "InputError") {
    send({ type: "refused", id, message: error.message, wantsFile: error.cause === "companion" });
    drop(id);
  } else {
    queue.clear();
    send({ type: "fault", message: String(error) });
  }
}

function drop(id: number): void {
  queue.get(id)?.job?.free();
  queue.delete(id);
}

function wake(): void {
  if (waking || queue.size === 0) return;
  waking = true;
  alarm.port2.postMessage(null);
}

function work(): void {
  const deadline = performance.now() + SLICE_MS;
  for (const [id, task] of queue) {
    try {
      if (!snapshot) throw new Error("a request came before any level");
      engine ??= new Engine(snapshot.level, snapshot.settings);
      task.job ??= engine.start(task.request);
      let status = task.job.step(1);
      while (typeof status === "number" && performance.now() < deadline) status = task.job.step(4);
      if (typeof status === "number") {
        send({ type: "progress", id, share: status });
      } else {
        send({ type: "done", id, result: status });
        drop(id);
      }
    } catch (error) {
      report(id, error);
    }
    if (performance.now() >= deadline) break;
  }
  wake();
}

async function open(id: number, files: File[], choices: Choices): Promise<void> {
  try {
    // The importers are a module of their own, which only a user who opens a file has to load.
    const importer = await import("../../generated/importer.js");
    importerLoaded ??= importer.default({
      module_or_path: fetch(importerUrl).then((response) => response.arrayBuffer()),
    });
    await importerLoaded;
    const contents = [];
    for (const file of files) {
      importer.checkSize(file.name, file.size);
      const bytes = await file.arrayBuffer().catch(() => undefined);
      if (!bytes)
        return send({
          type: "refused",
          id,
          message: `${file.name}: it cannot be read. Is it a folder?`,
          wantsFile: false,
        });
      contents.push(new Uint8Array(bytes));
    }
    postMessage({
      type: "done",
      id,
      result: importer.importLevel(
        files.map((file) => file.name),
        contents,
        choices,
      ),
    } satisfies FromWorker);
  } catch (error) {
    report(id, error);
  }
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  switch (data.type) {
    case "module":
      initSync({ module: data.module });
      break;
    case "snapshot":
      for (const id of queue.keys()) drop(id);
      engine?.free();
      engine = undefined;
      snapshot = data.snapshot;
      break;
    case "ask":
      queue.set(data.id, { request: data.request });
      wake();
      break;
    case "open":
      void open(data.id, data.files, data.choices);
      break;
    case "cancel":
      drop(data.id);
      break;
  }
};
