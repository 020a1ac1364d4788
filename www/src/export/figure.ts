// The frame round an exported picture: its title and caption above, and its legend below.
import type { Point } from "../../generated/api";
import type { Palette } from "../map/palette";
import type { Key } from "../tools/tool";
import { type Markup, svg } from "../ui/svg";
import { hatch } from "./svg-painter";
import { FONT, widthOf, wrapped } from "./text";

const MARGIN = 18;
const LINE = 18;

export interface Figure {
  title: string;
  caption: string;
  keys: Key[];
  palette: Palette;
  /** Of the body, in pixels. */
  size: Point;
}

export interface Framed {
  size: Point;
  /** Where the body begins. */
  top: number;
  /** With a clear background, so that it can be laid over a body that was drawn another way. */
  around(body: Markup, clear?: boolean): Markup;
}

export function framed({ title, caption, keys, palette, size: [width, height] }: Figure): Framed {
  const lines = wrapped(caption, 13, width - 2 * MARGIN);
  const top = 42 + LINE * lines.length;
  let [x, y] = [MARGIN, top + height + LINE];
  const legend = keys.map((key, index) => {
    const room = widthOf(key.text, 12) + 36;
    if (x > MARGIN && x + room > width) [x, y] = [MARGIN, y + LINE];
    x += room;
    return svg`<g transform="translate(${x - room} ${y})">${swatch(key, index)}<text x="19" y="4" font-size="12" fill="${palette.muted}">${key.text}</text></g>`;
  });
  const size: Point = [width, y + MARGIN];
  const around = (body: Markup, clear = false): Markup =>
    svg`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${size[1]}" viewBox="0 0 ${width} ${size[1]}" font-family="${FONT}">
<title>${title}</title>
${!clear && svg`<rect width="${width}" height="${size[1]}" fill="${palette.page}"/>`}
<text x="${MARGIN}" y="28" font-size="16" font-weight="600" fill="${palette.ink}">${title}</text>
${lines.map((line, i) => svg`<text x="${MARGIN}" y="${48 + LINE * i}" font-size="13" fill="${palette.muted}">${line}</text>`)}
<svg y="${top}" width="${width}" height="${height}">
${body}
</svg>
${legend}
</svg>
`;
  return { size, top, around };
}

function swatch({ colour, look }: Key, index: number): Markup {
  const square = (fill: string): Markup =>
    svg`<rect y="-6.5" width="13" height="13" rx="3" fill="${fill}" stroke="#808080" stroke-opacity=".5"/>`;
  if (look === "dot") return svg`<circle cx="6.5" r="5.5" fill="${colour}"/>`;
  if (look === "fill") return square(colour);
  if (look === "hatch") return svg`${hatch(`key-${index}`, colour)}${square(`url(#key-${index})`)}`;
  return svg`<path d="M0 0H13" stroke="${colour}" stroke-width="2.5" stroke-dasharray="${look === "dash" ? "5 3" : "none"}"/>`;
}

export function canvasFor([width, height]: Point, ratio: number): HTMLCanvasElement {
  return Object.assign(document.createElement("canvas"), { width: width * ratio, height: height * ratio });
}

export function pngOf(canvas: HTMLCanvasElement): Promise<Blob> {
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the picture is too large")))),
  );
}
