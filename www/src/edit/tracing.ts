// The picture behind the level.
import type { Bounds, Picture, Point } from "../../generated/api";
import { apart } from "../map/gestures";

/** In base64 it must still fit in a scene file that can be opened. */
const MOST_BYTES = 64 << 20;

/** Fits the picture into a box, from its top left corner. Gives nothing for a file that is no picture. */
export async function readPicture(
  file: File,
  { min, max }: Bounds,
  yDown: boolean,
): Promise<Picture | undefined> {
  if (!/^image\/(png|jpeg|webp|gif)$/.test(file.type) || file.size > MOST_BYTES) return undefined;
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return undefined;
  const reader = new FileReader();
  await new Promise((done) => {
    reader.onloadend = done;
    reader.readAsDataURL(file);
  });
  const scale = Math.min((max[0] - min[0]) / bitmap.width, (max[1] - min[1]) / bitmap.height);
  const [x, y, down] = [min[0], yDown ? min[1] : max[1], (yDown ? 1 : -1) * scale * bitmap.height];
  return {
    data: String(reader.result),
    corners: [
      [x, y],
      [x + scale * bitmap.width, y],
      [x, y + down],
    ],
  };
}

export function pictureWidth({ corners: [left, right] }: Picture): number {
  return apart(left, right);
}

/** The top left corner stays where it is. */
export function withPictureWidth(picture: Picture, width: number): Picture {
  const [[[x, y], right, bottom], factor] = [picture.corners, width / pictureWidth(picture)];
  const scaled = (corner: Point): Point => [x + factor * (corner[0] - x), y + factor * (corner[1] - y)];
  return { ...picture, corners: [[x, y], scaled(right), scaled(bottom)] };
}
