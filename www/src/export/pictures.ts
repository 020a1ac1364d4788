import type { Workbench } from "../workbench";
import { chartPicture } from "./chart-picture";
import { canvasFor, pngOf } from "./figure";
import { MapPicture } from "./map-picture";
import { imageOf, svgBlob } from "./svg";

/** Pixels of a PNG for each CSS pixel. */
const SHARPNESS = 2;

export async function pictureOf(
  bench: Workbench,
  what: "Map" | "Chart",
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
  const spec = bench.tool.chart?.();
  if (!spec) throw new Error("there is no chart");
  const { frame, markup } = chartPicture(bench.project.scene.name, spec, bench.palette);
  if (format === "SVG") return svgBlob(markup);
  const canvas = canvasFor(frame.size, SHARPNESS);
  canvas.getContext("2d")?.drawImage(await imageOf(markup), 0, 0, canvas.width, canvas.height);
  return pngOf(canvas);
}
