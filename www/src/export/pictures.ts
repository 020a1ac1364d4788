import type { Point } from "../../generated/api";
import type { Workbench } from "../workbench";
import { canvasFor, framed, pngOf } from "./figure";
import { MapPicture } from "./map-picture";
import { imageOf, svgBlob } from "./text";

/** Pixels of a PNG for each CSS pixel. */
const SHARPNESS = 2;
const PLOT_SIZE: Point = [820, 340];

/** Of the map, or of the plot with this index. */
export async function pictureOf(
  bench: Workbench,
  what: "Map" | number,
  format: "PNG" | "SVG",
): Promise<Blob> {
  await bench.settled();
  if (what === "Map") {
    const picture = new MapPicture(bench, SHARPNESS);
    try {
      return format === "SVG" ? svgBlob(picture.svg()) : await pngOf(await picture.draw());
    } finally {
      picture.close();
    }
  }
  const [plot, { palette }] = [bench.plots[what], bench];
  if (!plot) throw new Error("there is no chart");
  const title = `${bench.project.scene.name}: ${plot.title}`;
  const frame = framed({
    title,
    caption: plot.note,
    keys: plot.keys,
    palette: { ...palette, page: palette.paper },
    size: PLOT_SIZE,
  });
  const markup = frame.around(plot.draw(PLOT_SIZE));
  if (format === "SVG") return svgBlob(markup);
  const canvas = canvasFor(frame.size, SHARPNESS);
  canvas.getContext("2d")?.drawImage(await imageOf(markup), 0, 0, canvas.width, canvas.height);
  return pngOf(canvas);
}
