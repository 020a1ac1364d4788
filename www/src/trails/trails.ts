// The scene's trails, and the edits of them.
import type { Recording, Request, TrailFilter, TrailReading, TrailReport, Trails } from "../../generated/api";
import type { Project } from "../document/project";
import { Lane, once, resultOf } from "../engine/lane";
import type { RequestOf, ResponseOf } from "../engine/messages";
import { memo } from "../memo";

const NO_TRAILS: Trails = { recordings: [], drawn: [], filter: {} };
const filled = new WeakMap<Trails, Trails>();

/** The files that are being dropped, by name, until `takeTrails` has them. */
export const trailFiles = new Map<string, File>();
/** The file behind each reading, for reading it again with other columns. A report outlives edits of its recording. */
export const sourceFiles = new WeakMap<TrailReport, File>();

/** A scene that a program wrote may leave out any part. */
export function trailsOf({ scene: { trails = NO_TRAILS } }: Project): Trails {
  if (!filled.has(trails)) filled.set(trails, { ...NO_TRAILS, ...trails });
  return filled.get(trails) ?? NO_TRAILS;
}

export function hasTrails({ recordings, drawn, simulation }: Trails): boolean {
  return recordings.length + drawn.length > 0 || simulation !== undefined;
}

export function setTrails(project: Project, change: Partial<Trails>, gesture?: unknown): void {
  project.edit({ trails: { ...trailsOf(project), ...change } }, gesture);
}

export function setFilter(project: Project, change: TrailFilter): void {
  setTrails(project, { filter: { ...trailsOf(project).filter, ...change } });
}

export function setRecording(project: Project, name: string, change: Partial<Recording>): void {
  const recordings = trailsOf(project).recordings.map((own) =>
    own.name === name ? { ...own, ...change } : own,
  );
  setTrails(project, { recordings });
}

/** The recordings that a file of this name may have given. */
export function namesakes(project: Project, file: string): Recording[] {
  return trailsOf(project).recordings.filter(({ name }) => name.startsWith(file));
}

/** The importer decides whether the file renews a recording, and then keeps what the user has set on that. */
export function readAmong(
  project: Project,
  file: File,
  columns: TrailReading["chosen"],
): Promise<TrailReading> {
  const choices = { ...columns, among: namesakes(project, file.name) };
  return once("readTrails", file, choices).then(
    (read) => {
      if (read.recording) sourceFiles.set(read.recording.report, file);
      return read;
    },
    (error: Error): TrailReading => ({ recording: null, problem: error.message, columns: [], chosen: {} }),
  );
}

/** Stores recordings whose names the importer has settled. Real walkers end a simulation. */
export function addRecordings(project: Project, added: Recording[]): void {
  let { recordings } = trailsOf(project);
  for (const recording of added) {
    const index = recordings.findIndex(({ name }) => name === recording.name);
    recordings = index < 0 ? [...recordings, recording] : recordings.with(index, recording);
  }
  setTrails(project, { recordings, simulation: undefined });
}

/** Gives the trails without the route's ends, as the same object for as long as only those move. */
export function laidTrails(): (project: Project) => Trails {
  const laid = memo(
    (
      recordings: Trails["recordings"],
      drawn: Trails["drawn"],
      simulation: Trails["simulation"],
      filter: TrailFilter,
    ): Trails => ({ recordings, drawn, simulation, filter }),
  );
  return (project) => {
    const { recordings, drawn, simulation, filter } = trailsOf(project);
    return laid(recordings, drawn, simulation, filter);
  };
}

/** For an answer that becomes an edit, and so must not follow the scene. */
export function askOnce<K extends Request["type"]>(
  { snapshot }: Project,
  request: RequestOf<K>,
): Promise<ResponseOf<K>> {
  const lane = new Lane();
  return resultOf(lane.ask<K>(snapshot, request)).finally(() => lane.stop());
}
