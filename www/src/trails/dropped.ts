import type { Imported, Recording } from "../../generated/api";
import { newId, type Version } from "../document/project";
import type { Bench } from "../tools/tool";
import { sentence } from "../ui/format";
import { addRecordings, namesakes, readAmong, sourceFiles, trailFiles } from "./trails";

export const ON_OPEN_GROUND =
  "The log came with no level, so it lies on open ground. To lay it on the sample, press Undo and then Add a file.";

/**
 * Lays trails that came with no level on the open one. A sample is not where they were walked, so in its
 * place this returns their own open ground, to be opened.
 */
export function takeTrails(bench: Bench, { scene }: Imported): Version | undefined {
  const [{ project }, recordings] = [bench, scene.trails?.recordings ?? []];
  for (const { name, report } of recordings) {
    // Of two files with one name, there is no telling which gave which recording.
    const file = recordings.some((own) => own.name.startsWith(`${name} (`))
      ? undefined
      : trailFiles.get(name);
    if (file) sourceFiles.set(report, file);
  }
  trailFiles.clear();
  const { pristine, linked } = project.history.now;
  if (pristine && !linked) return { id: newId(), scene, repairs: [] };
  const known = recordings.filter(({ name }) => namesakes(project, name).length > 0);
  const fresh = recordings.filter((own) => !known.includes(own));
  if (fresh.length > 0) addRecordings(project, fresh);
  void addAgain(bench, known);
  return undefined;
}

/** These have the names of recordings in the scene, so their files are read again among those. */
async function addAgain(bench: Bench, recordings: Recording[]): Promise<void> {
  const { id } = bench.project.snapshot;
  for (const { name, report } of recordings) {
    const file = sourceFiles.get(report);
    const read = file && (await readAmong(bench.project, file, {}));
    if (id !== bench.project.snapshot.id) return;
    const problem = read?.problem ?? `several files are named ${name}. Add them one at a time`;
    if (read?.recording) addRecordings(bench.project, [read.recording]);
    else bench.tell({ text: sentence(problem), alert: true });
  }
}
