// The orbit view and the first-person look. This file and its wasm load when either is first opened.

import type {
  Bounds,
  Point,
  Point3,
  Position,
  SolidResponse,
  SpacePaint,
  Standpoint,
} from "../../generated/api";
import start, { pixelOf, pointAt, SpaceRenderer } from "../../generated/full.js";
import { compiled } from "../engine/modules";
import { paintTool } from "../map/contents";
import { SharedEasel } from "../map/easel";
import { rgba } from "../map/palette";
import { StoreyPainter } from "../map/storey-painter";
import { STANDING } from "../map/storeys";
import { Viewport } from "../map/viewport";
import { sameItems } from "../memo";
import type { Workbench } from "../workbench";
import { SpaceLayers } from "./space-layers";

/** The longer side of a floor's picture of the whole level, and its pixels for a CSS pixel of the plan. */
const PICTURE_PIXELS = 2048;
const PICTURE_RATIO = 2;
const DEGREES_A_PIXEL = 0.3;
/** Half the vertical field of view, as a tangent: 35° in orbit, and 70° from a marker. */
const SPREAD = { orbit: 0.315, look: 0.7 };
/** How far a baked floor may lie inside its geometry, and a drawn one, in metres. */
const SUNK = { baked: 0.35, drawn: 0.04 };

type Pose = Pick<Standpoint, "target" | "distance" | "heading" | "pitch">;

export class SpaceView {
  readonly canvas = document.createElement("canvas");
  readonly #picture = document.createElement("canvas");
  readonly #easel = new SharedEasel(this.#picture);
  #level: { id: string; solid: SolidResponse; renderer: SpaceRenderer; layers: SpaceLayers } | undefined;
  #orbit: Pose = { target: [0, 0, 0], distance: 1, heading: 0, pitch: 0 };
  #look: Pose = this.#orbit;
  #draped: unknown[] = [];
  /** While a picture is taken, the pixel that the target is drawn at. */
  #centre: Point | undefined;
  /** The height of what stood over the level when the view was last fitted. */
  #fittedAloft = 0;

  static async start(bench: Workbench): Promise<SpaceView> {
    await start({ module_or_path: await compiled("full") });
    return new SpaceView(bench);
  }

  private constructor(private readonly bench: Workbench) {
    this.canvas.className = "space";
    // Without this, the browser never restores it.
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => {
      if (this.#level) this.#build(this.#level.solid);
      bench.changed();
    });
  }

  get ready(): boolean {
    return this.#level?.id === this.bench.project.snapshot.id;
  }

  get looking(): boolean {
    return this.bench.storeys.outlook === "look";
  }

  setLevel(solid: SolidResponse | undefined): void {
    if (!solid) return;
    const isNew = !this.ready || this.#fittedAloft > 0 !== Boolean(this.bench.tool.aloft);
    if (solid !== this.#level?.solid) this.#build(solid);
    if (isNew) this.fit();
  }

  fit(): void {
    const { level, yDown } = this.bench.viewport;
    const [{ min, max }, [low, high]] = [level, this.bench.storeys.heights?.range ?? [0, 0]];
    this.#fittedAloft = this.bench.tool.aloft?.height ?? 0;
    const across = Math.hypot(max[0] - min[0], max[1] - min[1], high - low) + 0.3 * this.#fittedAloft;
    this.#orbit = {
      target: [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, low + 0.38 * this.#fittedAloft],
      distance: (0.35 * across) / SPREAD.orbit,
      heading: yDown ? -110 : 110,
      pitch: this.#fittedAloft > 0 ? -26 : -42,
    };
  }

  /** With no heading, it faces the middle of the level. */
  standAt([x, y, z = 0]: Position, heading: number | undefined): void {
    const { min, max } = this.bench.viewport.level;
    const inward = (Math.atan2((min[1] + max[1]) / 2 - y, (min[0] + max[0]) / 2 - x) * 180) / Math.PI;
    this.#look = { target: [x, y, z], distance: 0, heading: heading ?? inward, pitch: 0 };
  }

  /** A drag turns the view. */
  pan(dx: number, dy: number): void {
    const pose = this.looking ? this.#look : this.#orbit;
    const pace = this.looking ? -DEGREES_A_PIXEL / 2 : DEGREES_A_PIXEL;
    pose.heading -= dx * pace * this.bench.viewport.up;
    pose.pitch = Math.max(-89, Math.min(pose.pitch - dy * pace, this.looking ? 89 : -3));
  }

  /** Moves the level along with the pointer. */
  slide(dx: number, dy: number): void {
    const [x, y] = this.bench.viewport.stageMiddle;
    if (!this.looking) this.#orbit.target = pointAt(this.#standpoint, x - dx, y - dy, this.#orbit.distance);
  }

  zoom(factor: number, about?: Point): void {
    const { min, max } = this.bench.viewport.level;
    const [orbit, size] = [this.#orbit, Math.hypot(max[0] - min[0], max[1] - min[1])];
    if (this.looking) return;
    const distance = Math.max(size / 100, Math.min(orbit.distance / factor, 10 * size));
    // The floor under the pointer stays there.
    const [held, share] = [(about && this.pick(about)) ?? orbit.target, distance / orbit.distance];
    orbit.target = orbit.target.map((value, i) => value * share + (held[i] ?? 0) * (1 - share)) as Point3;
    orbit.distance = distance;
  }

  /** Far off the screen for a point behind the eye. */
  toScreen([x, y, z = 0]: Position): Point {
    return pixelOf(this.#standpoint, x, y, z) ?? [-1e6, -1e6];
  }

  /** The point of the floor at a pixel. */
  pick(pixel: Point): Point3 | undefined {
    return this.#level?.renderer.pick(this.#standpoint, ...pixel, this.#slice) ?? undefined;
  }

  /** Does some work as if the view filled a picture of this size. */
  inPicture<T>([width, height]: Point, work: () => T): T {
    this.#centre = [width / 2, height / 2];
    try {
      return work();
    } finally {
      this.#centre = undefined;
      this.bench.changed();
    }
  }

  draw(size: Point, pixelRatio: number): void {
    const { bench, canvas, looking } = this;
    if (!this.#level) return;
    const { renderer, layers, solid } = this.#level;
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const whole = pictureOf(bench.viewport.level, bench.viewport.level).viewport;
    const picture = new StoreyPainter(bench.storeys);
    picture.isInSpace = true;
    paintTool(bench, whole, picture);
    if (!looking) bench.tool.aloft?.paint(picture);
    if (!sameItems(this.#draped, picture.inputs)) this.#drape(picture, renderer, solid.floors);

    const { settings, level } = bench.project.scene;
    const paints: SpacePaint[] = layers.of(picture, bench.storeys.levels[bench.storeys.floor] ?? 0);
    // Assumed walls would hide the navmesh from above, but they are what an eye on it sees.
    const showsSolid = looking || !level.terrain || level.terrain.geometry;
    renderer.draw({
      standpoint: this.#standpoint,
      size,
      pixel_ratio: pixelRatio,
      slice: this.#slice,
      sunk: SUNK[level.terrain?.geometry ? "baked" : "drawn"] / settings.metres_per_unit,
      solid: showsSolid ? rgba(bench.palette.solid) : null,
      hidden: looking ? 0 : 0.3,
      paints,
    });
  }

  #drape(picture: StoreyPainter, renderer: SpaceRenderer, floors: (Bounds | null)[]): void {
    this.#draped = picture.inputs;
    floors.forEach((bounds, floor) => {
      if (!bounds) return;
      const { viewport, size, covers } = pictureOf(bounds, this.bench.viewport.level);
      [this.#picture.width, this.#picture.height] = [PICTURE_RATIO * size[0], PICTURE_RATIO * size[1]];
      this.#easel.draw(viewport, PICTURE_RATIO, (painter) =>
        picture.paintFloor(painter, floor, Number.POSITIVE_INFINITY),
      );
      renderer.drape(floor, this.#picture, covers);
    });
  }

  #build(solid: SolidResponse): void {
    this.#level?.renderer.free();
    const renderer = new SpaceRenderer(this.canvas, solid.floor, solid.triangles);
    this.#level = { id: this.bench.project.snapshot.id, solid, renderer, layers: new SpaceLayers(renderer) };
    this.#draped = [];
  }

  /** At the top of its range, the slice of a 3D level cuts nothing, roofs and towers included. */
  get #slice(): number {
    const { slice, range, drawn, active } = this.bench.storeys;
    return this.looking || !active || (!drawn && slice >= range[1]) ? 1e30 : slice;
  }

  get #standpoint(): Standpoint {
    const { viewport, project } = this.bench;
    const [x, y, z] = this.#look.target;
    const eye = (project.scene.settings.eye_height ?? STANDING) / project.scene.settings.metres_per_unit;
    return {
      ...(this.looking ? { ...this.#look, target: [x, y, z + eye] } : this.#orbit),
      focal:
        Math.min(viewport.stage.height, viewport.stage.width / 1.55) /
        2 /
        SPREAD[this.looking ? "look" : "orbit"],
      centre: this.#centre ?? viewport.stageMiddle,
      y_down: viewport.yDown,
    };
  }
}

/** A view from above of a part of the level, at the scale that fits all of it into one picture. */
function pictureOf({ min, max }: Bounds, level: Bounds): { viewport: Viewport; size: Point; covers: Bounds } {
  const scale =
    PICTURE_PIXELS / PICTURE_RATIO / Math.max(level.max[0] - level.min[0], level.max[1] - level.min[1]);
  const size: Point = [Math.ceil((max[0] - min[0]) * scale) + 2, Math.ceil((max[1] - min[1]) * scale) + 2];
  const viewport = new Viewport();
  viewport.resize(size, { x: 0, y: 0, width: size[0], height: size[1] });
  Object.assign(viewport, {
    level,
    scale,
    yDown: true,
    centre: [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2],
  });
  return { viewport, size, covers: { min: viewport.toLevel([0, 0]), max: viewport.toLevel(size) } };
}
