// What is on the map, for a viewport of any size: on the screen, or in an exported picture.

import type { Mark, Point } from "../../generated/api";
import { memo } from "../memo";
import type { SpaceView } from "../space/space-view";
import type { Pin } from "../tools/tool";
import { metres } from "../ui/format";
import type { Workbench } from "../workbench";
import type { Painter } from "./painter";
import { rgba } from "./palette";
import { layOutPins } from "./pin-layout";
import { Sheet } from "./sheet";
import { StoreyPainter } from "./storey-painter";
import { roundUp, type Viewport } from "./viewport";

const MOST_LABELS = 200;
/** The opacity of what dims a floor under the chosen one. */
export const VEIL = 0.62;
/** The picture is laid out as a square of this many pixels, and then transformed into place. */
export const PICTURE_BOX = 2048;

const markPins = memo((marks: Mark[]): Pin[] =>
  marks.slice(0, MOST_LABELS).flatMap(({ name, kind, points, floor, z }) => {
    const mean = (axis: 0 | 1): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    const at: Point | undefined = kind === "area" ? [mean(0), mean(1)] : points[0];
    return at
      ? [
          {
            text: name,
            at: { at, floor, z },
            look: kind === "area" || kind === "label" ? "area" : "tag later",
          },
        ]
      : [];
  }),
);

export function paintMap(bench: Workbench, viewport: Viewport, painter: Painter): void {
  const picture = bench.storeys.active ? new StoreyPainter(bench.storeys) : undefined;
  paintTool(bench, viewport, picture ?? painter);
  picture?.paintPlan(painter, bench.subject.plan?.floor, rgba(bench.palette.page, VEIL));
}

export function paintTool({ tool, info, subject }: Workbench, { scale }: Viewport, painter: Painter): void {
  const unit = subject.scene.settings.metres_per_unit;
  const pixelsBetweenCorners = info.value ? scale * Math.sqrt(info.value.area / info.value.vertices) : 0;
  const weight = Math.min(1, Math.max(0.2, pixelsBetweenCorners / 24));
  tool.paint(new Sheet(painter, subject, roundUp((16 * unit) / scale) / unit, weight, 1 / scale));
}

/** The background picture, and the matrix that puts it in place. */
export function backdrop(
  { project, tool }: Workbench,
  viewport: Viewport,
): { data: string; matrix: number[] } | undefined {
  const { picture } = project.scene;
  if (!picture || !tool.showsPicture) return undefined;
  const [origin, right, down] = picture.corners;
  const [x, y] = viewport.toScreen(origin);
  const axes = [right, down]
    .map((corner) => viewport.toScreen(corner))
    .flatMap(([toX, toY]) => [(toX - x) / PICTURE_BOX, (toY - y) / PICTURE_BOX]);
  return { data: picture.data, matrix: [...axes, x, y] };
}

export function pinsOf(
  { project, tool, plan, storeys }: Workbench,
  view: Pick<SpaceView, "toScreen">,
): [Pin, Point][] {
  if (!plan.value && plan.pending) return [];
  const pins = [...tool.pins(), ...markPins(project.scene.markers.marks)];
  // A marker's tag stays when another floor is chosen, but a name would seem to belong to that floor.
  const shown = pins.filter(({ at, look }) => look !== "area" || storeys.shows(storeys.positionOf(at)[2]));
  return layOutPins(shown, (at) => view.toScreen(storeys.positionOf(at)));
}

export function scaleOf({ project }: Workbench, viewport: Viewport): { pixels: number; text: string } {
  const pixelsAMetre = viewport.scale / project.scene.settings.metres_per_unit;
  const length = roundUp(48 / pixelsAMetre);
  return { pixels: length * pixelsAMetre, text: metres(length) };
}
