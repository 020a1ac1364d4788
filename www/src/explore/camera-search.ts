import type { Camera, CamerasResponse } from "../../generated/api";
import type { RequestOf, Snapshot } from "../engine/messages";
import type { Query } from "../engine/query";
import { memo } from "../memo";
import type { Bench } from "../tools/tool";
import { count } from "../ui/format";

/** One search for cameras, from the click that asks for it until its cameras replace the scene's. */
export class CameraSearch {
  readonly query: Query<"cameras">;
  /** It holds only while the scene has the cameras that it started from. */
  #asked: { request: RequestOf<"cameras">; replaces: Camera[] } | undefined;
  #adopted:
    | { found: CamerasResponse; request: RequestOf<"cameras">; cameras: Camera[]; snapshot: Snapshot }
    | undefined;
  readonly #camerasOf = memo(({ places, lenses }: CamerasResponse, pinned: Camera[] = []): Camera[] =>
    places.map((place, i) => pinned[i] ?? { place, lens: lenses[i] ?? {} }),
  );

  constructor(private readonly bench: Bench) {
    this.query = bench.query("search");
  }

  get running(): boolean {
    return this.#asked !== undefined && this.query.pending;
  }

  /** The best so far. */
  get preview(): Camera[] | undefined {
    const best = this.running ? this.query.early : undefined;
    return best && this.#camerasOf(best, this.#asked?.request.pinned);
  }

  /** What the search said of the cameras on the map, unless they or the level have changed since. */
  get result(): { found: CamerasResponse; request: RequestOf<"cameras"> } | undefined {
    const { snapshot, scene } = this.bench.project;
    if (this.#asked && this.running)
      return this.query.early && { found: this.query.early, request: this.#asked.request };
    return this.#adopted?.cameras === scene.markers.cameras && this.#adopted.snapshot === snapshot
      ? this.#adopted
      : undefined;
  }

  start(request: RequestOf<"cameras">): void {
    this.#asked = { request, replaces: this.bench.project.scene.markers.cameras };
    this.bench.selected = undefined;
    this.bench.changed();
  }

  /** Takes the best so far. */
  stop(): void {
    this.#adopt(this.query.early);
  }

  abandon(): void {
    this.#asked = undefined;
    this.query.clear();
  }

  sync(): void {
    const [{ snapshot, scene }, asked] = [this.bench.project, this.#asked];
    if (asked?.replaces !== scene.markers.cameras) this.abandon();
    else this.query.want(snapshot, [asked], () => asked.request);
    if (this.#asked && !this.query.pending && !this.query.error) this.#adopt(this.query.value);
  }

  #adopt(found: CamerasResponse | undefined): void {
    const [asked, { project }] = [this.#asked, this.bench];
    this.abandon();
    this.bench.changed();
    if (!asked || !found) return;
    const cameras = this.#camerasOf(found, asked.request.pinned);
    const replaced = asked.replaces.length - (asked.request.pinned?.length ?? 0);
    this.#adopted = { found, request: asked.request, cameras, snapshot: project.snapshot };
    project.setMarkers({ cameras });
    if (replaced > 0)
      this.bench.tell({ text: `These replace your ${count(replaced, "camera")}. Undo goes back.` });
  }
}
