// Opens levels and the files that go with them, and answers what needs no level.
import type {
  Alignment,
  Choices,
  Environment,
  PaperMap,
  Recording,
  Repair,
  Request,
  Scenario,
  Scene,
  Settings,
  TrailReading,
} from "../../generated/api.js";
import type { ResponseOf } from "../engine/messages.js";
import { Analysis, type Asking, type RunOptions } from "./analysis.js";
import { bytesOf, type Content, engine, importer, refusal } from "./loading.js";

const OPTIONAL_SETTINGS = ["scale_is_guess", "eye_height", "target_height", "rays", "adaptive"];

export interface OpenOptions {
  /** The file's name, for messages and for the scene's title. */
  name?: string;
  /** Files that the level refers to, such as tilesets, by name. Also a 3D level's navmesh, geometry or spawns. */
  companions?: Record<string, Content>;
  choices?: Partial<Choices>;
  settings?: Partial<Settings>;
}

/**
 * Opens a level: the content of any file that the page opens, a link, or a scene.
 * Bad input rejects with an `Error` named `InputError`.
 */
export async function open(level: Content | Scene, options: OpenOptions = {}): Promise<Analysis> {
  const wasm = await engine();
  const { scene, repairs } =
    typeof level === "object" && "level" in level
      ? { scene: level, repairs: [] }
      : await imported(level, options);
  const unknown = Object.keys(options.settings ?? {}).find(
    (key) => !(key in scene.settings) && !OPTIONAL_SETTINGS.includes(key),
  );
  if (unknown)
    throw refusal(
      `there is no setting named ${unknown}. There are: ${[...new Set([...Object.keys(scene.settings), ...OPTIONAL_SETTINGS])].join(", ")}`,
    );
  const known = options.settings?.metres_per_unit === undefined ? {} : { scale_is_guess: false };
  const settings = { ...scene.settings, ...known, ...options.settings };
  return new Analysis(wasm, wasm.readScene({ ...wasm.sceneHeader(), ...scene, settings }), repairs);
}

/** Reads a MovingAI `.scen` file, or a table of pairs of cells, for the `scenario` of `abstract` and `graphs`. */
export async function readScenario(content: Content, name = "scenario"): Promise<Scenario> {
  return (await importer()).readScenario(name, await bytesOf(name, content));
}

/** Answers a request that looks at no level. */
async function withoutLevel<R extends Request>(
  request: R,
  options?: RunOptions,
): Promise<ResponseOf<R["type"]>> {
  const level = await open("POLYGON((0 0,1 0,0 1,0 0))");
  return level.run(request, options).finally(() => level.free());
}

/** A map of one of the frame-node paper's kinds, as the text of a MovingAI file, which `open` takes. */
export async function generateMap(map: PaperMap): Promise<string> {
  return (await withoutLevel({ ...map, type: "paper-map" })).text;
}

/** Tests the frame-node paper's claim on generated maps. */
export function frameClaim({
  signal,
  onProgress,
  ...asked
}: Asking<"claim"> & RunOptions = {}): Promise<ResponseOf<"claim">> {
  return withoutLevel({ ...asked, type: "claim" }, { signal, onProgress });
}

async function imported(
  level: Content,
  { name, companions = {}, choices, settings }: OpenOptions,
): Promise<{ scene: Scene; repairs: Repair[] }> {
  if (typeof level === "string" && /^[^\s(#]{1,260}\.[a-z][a-z\d]{1,5}$/i.test(level))
    throw refusal(`${level} looks like a path. Read the file, and pass its content`);
  const files = [
    [name ?? (level instanceof File ? level.name : "level"), level] as const,
    ...Object.entries(companions),
  ];
  const contents = await Promise.all(files.map(([file, content]) => bytesOf(file, content)));
  return (await importer()).importLevel(
    files.map(([file]) => file),
    contents,
    { layers: {}, floor_at: [], metres_per_unit: settings?.metres_per_unit, ...choices },
  );
}

/** Reads a file of playtest trails, for `recordings`. Columns that are not given are recognised by their names. */
export async function readTrails(
  content: Content,
  options: { name?: string; columns?: TrailReading["chosen"]; alignment?: Partial<Alignment> } = {},
): Promise<Recording> {
  const name = options.name ?? (content instanceof File ? content.name : "trails");
  const { recording, problem } = (await importer()).readTrails(
    name,
    await bytesOf(name, content),
    options.columns ?? {},
  );
  if (!recording) throw refusal(problem ?? "");
  return { ...recording, alignment: { ...recording.alignment, ...options.alignment } };
}

/** One of Samperi's test environments, with its trail and its route's ends. */
export async function openEnvironment(environment: Environment): Promise<Analysis> {
  return open((await withoutLevel({ ...environment, type: "environment" })).scene);
}
