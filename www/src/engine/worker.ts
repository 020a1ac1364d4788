// Runs jobs in the order asked, in slices short enough for a cancel to get through.
import type { Request } from "../../generated/api";
import * as full from "../../generated/full.js";
import * as importer from "../../generated/importer.js";
import * as first from "../../generated/levelscope.js";
import type { Errands, FromWorker, ModuleName, Snapshot, ToWorker } from "./messages";

const SLICE_MS = 12;
const START = { first: first.initSync, full: full.initSync, importer: importer.initSync };

const queue = new Map<number, { request: Request; job?: first.Job }>();
const modules = new Map<ModuleName, { ready: Promise<void>; arrive(): void }>();
let snapshot: Snapshot | undefined;
/** Absent while its module loads. */
let Engine: typeof first.Engine | undefined;
let engine: first.Engine | undefined;
let waking = false;
/** Of the errand that began last. */
let errandId = 0;

// Unlike a timer, a message to oneself is never throttled.
const alarm = new MessageChannel();
alarm.port1.onmessage = (): void => {
  waking = false;
  work();
};

function send(message: FromWorker, transfer: ArrayBuffer[] = []): void {
  postMessage(message, { transfer });
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (value instanceof Float64Array) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}

/** The page compiles each module, so that all its workers share one download. */
function loaded(name: ModuleName): Promise<void> {
  const known = modules.get(name);
  if (known) return known.ready;
  const { promise: ready, resolve: arrive } = Promise.withResolvers<void>();
  modules.set(name, { ready, arrive });
  send({ type: "wants", name });
  return ready;
}

async function useEngineOf(name: "first" | "full"): Promise<void> {
  engine?.free();
  Engine = engine = undefined;
  await loaded(name);
  Engine = (name === "full" ? full : first).Engine;
  wake();
}

function report(id: number, error: unknown): void {
  const kind = error instanceof Error ? error : undefined;
  if (kind?.name === "NeedsFullModule") {
    queue.get(id)?.job?.free();
    delete queue.get(id)?.job;
    void useEngineOf("full");
  } else if (kind?.name === "InputError") {
    send({ type: "refused", id, message: kind.message, wantsFile: kind.cause as string | undefined });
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
  if (waking || queue.size === 0 || !Engine) return;
  waking = true;
  alarm.port2.postMessage(null);
}

function work(): void {
  const deadline = performance.now() + SLICE_MS;
  for (const [id, task] of queue) {
    if (!Engine || performance.now() >= deadline) break;
    try {
      if (!snapshot) throw new Error("a request came before any level");
      engine ??= new Engine(snapshot.level, snapshot.settings);
      task.job ??= engine.start(task.request);
      let status = task.job.step(1);
      while (typeof status === "number" && performance.now() < deadline) status = task.job.step(1);
      if (typeof status === "number") {
        send({ type: "progress", id, share: status, best: task.job.best() });
      } else {
        send({ type: "done", id, result: status }, buffersIn(status));
        drop(id);
      }
    } catch (error) {
      report(id, error);
    }
  }
  wake();
}

async function bytesOf(file: File): Promise<Uint8Array> {
  await loaded("importer");
  importer.checkSize(file.name, file.size);
  const bytes = await file.arrayBuffer().catch(() => {
    throw Object.assign(new Error(`${file.name}: it cannot be read. Is it a folder?`), {
      name: "InputError",
    });
  });
  return new Uint8Array(bytes);
}

const ERRANDS: Errands = {
  async open(files, choices, revises) {
    const id = errandId;
    const contents = await Promise.all(files.map(bytesOf));
    const names = files.map((file) => file.name);
    let baking = false;
    try {
      return importer.importLevel(names, contents, choices, revises, (share) => {
        baking = true;
        send({ type: "progress", id, share, best: null });
      });
    } catch (error) {
      const crashed = baking && error instanceof WebAssembly.RuntimeError;
      throw crashed ? "the bake failed. Try a slightly different cell or body radius" : error;
    }
  },
  readPatrols: (files, scene) =>
    Promise.all(
      files.map((file) => bytesOf(file).then((bytes) => importer.importPatrol(file.name, bytes, scene))),
    ),
  readScenario: (file) => bytesOf(file).then((bytes) => importer.readScenario(file.name, bytes)),
  readTrails: (file, columns) =>
    bytesOf(file).then((bytes) => importer.readTrails(file.name, bytes, columns)),
  writeScene: (scene) => loaded("full").then(() => full.writeScene(scene)),
  readLink: (text) => loaded("full").then(() => full.readLink(text)),
  writeLink: (scene, length) => loaded("full").then(() => full.writeLink(scene, length)),
};

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  switch (data.type) {
    case "module":
      START[data.name]({ module: data.module });
      modules.get(data.name)?.arrive();
      break;
    case "snapshot":
      for (const id of queue.keys()) drop(id);
      if (!snapshot) void useEngineOf("first");
      engine?.free();
      engine = undefined;
      snapshot = data.snapshot;
      break;
    case "ask":
      queue.set(data.id, { request: data.request });
      wake();
      break;
    case "errand":
      errandId = data.id;
      (ERRANDS[data.name] as (...args: unknown[]) => Promise<unknown>)(...data.args).then(
        (result) => send({ type: "done", id: data.id, result }),
        (error) => report(data.id, error),
      );
      break;
    case "cancel":
      drop(data.id);
      break;
  }
};
