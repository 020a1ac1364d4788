import type { Point } from "../../generated/api";
import { backdrop, PICTURE_BOX, paintMap, pinsOf, scaleOf } from "../map/contents";
import { SharedEasel } from "../map/easel";
import type { Painter } from "../map/painter";
import type { Viewport } from "../map/viewport";
import type { SpaceView } from "../space/space-view";
import type { Pin } from "../tools/tool";
import { duration, guessedScale } from "../ui/format";
import { keysOf } from "../ui/legend";
import { Markup, svg } from "../ui/svg";
import type { Workbench } from "../workbench";
import { canvasFor, type Framed, framed } from "./figure";
import { SvgPainter } from "./svg-painter";
import { imageOf, widthOf } from "./text";

/** What the stage shows, with its answer and its legend. Call `close` when done. */
export class MapPicture {
  readonly frame: Framed;
  readonly #viewport: Viewport;
  readonly #size: Point;
  readonly #map: HTMLCanvasElement;
  readonly #easel: SharedEasel;

  constructor(
    private readonly bench: Workbench,
    /** Device pixels for each CSS pixel. */
    private readonly ratio: number,
  ) {
    ({ viewport: this.#viewport, size: this.#size } = bench.viewport.cropped());
    this.#map = canvasFor(this.#size, ratio);
    this.#easel = new SharedEasel(this.#map);
    const { name, settings } = bench.project.scene;
    const caption = [...(bench.tool.lead?.() ?? []), bench.terms, guessedScale(settings)].join(" ");
    this.frame = framed({
      title: name,
      caption,
      keys: keysOf(bench),
      palette: bench.palette,
      size: this.#size,
    });
  }

  /** What stands over the level has no plan, so it is pictured in 3D. */
  get #space(): SpaceView | undefined {
    return this.bench.tool.aloft && this.bench.storeys.space;
  }

  svg(): Markup {
    const [width, height] = this.#size;
    const image = (canvas: HTMLCanvasElement): Markup =>
      svg`<image width="${width}" height="${height}" href="${canvas.toDataURL()}"/>`;
    if (this.#space) return this.frame.around(svg`${[image(this.#inSpace(this.#space)), this.#labels()]}`);
    const painter = new SvgPainter(this.#viewport, (compose) => image(this.#raster(compose)));
    paintMap(this.bench, this.#viewport, painter);
    return this.frame.around(svg`${[this.#backdrop(), painter.parts, this.#labels()]}`);
  }

  /** The map's own pixels, as the page draws them. */
  async draw(canvas = canvasFor(this.frame.size, this.ratio)): Promise<HTMLCanvasElement> {
    const map = this.#space
      ? this.#inSpace(this.#space)
      : this.#raster((painter) => paintMap(this.bench, this.#viewport, painter));
    const layers = [this.frame.around(this.#backdrop()), this.frame.around(this.#labels(), true)];
    const [under, over] = await Promise.all(layers.map(imageOf));
    const context = canvas.getContext("2d");
    if (under) context?.drawImage(under, 0, 0, canvas.width, canvas.height);
    const top = this.frame.top * this.ratio;
    context?.drawImage(map, 0, top);
    // The frame's text is there already.
    context?.save();
    context?.clip(new Path2D(`M0 ${top}h${map.width}v${map.height}H0z`));
    if (over) context?.drawImage(over, 0, 0, canvas.width, canvas.height);
    context?.restore();
    return canvas;
  }

  close(): void {
    this.#easel.rest();
  }

  #raster(compose: (painter: Painter) => void): HTMLCanvasElement {
    if (!this.#easel.draw(this.#viewport, this.ratio, compose))
      throw new Error("the browser has lost its WebGL context. Try again");
    return this.#map;
  }

  #inSpace(space: SpaceView): HTMLCanvasElement {
    const copy = canvasFor(this.#size, this.ratio);
    space.inPicture(this.#size, () => space.draw([copy.width, copy.height], this.ratio));
    copy.getContext("2d")?.drawImage(space.canvas, 0, 0);
    return copy;
  }

  #backdrop(): Markup {
    const picture = backdrop(this.bench, this.#viewport);
    return picture
      ? svg`<image width="${PICTURE_BOX}" height="${PICTURE_BOX}" preserveAspectRatio="none" opacity=".7" transform="matrix(${picture.matrix.join(" ")})" href="${picture.data}"/>`
      : new Markup("");
  }

  #labels(): Markup {
    const { palette, tool } = this.bench;
    const [width, height] = this.#size;
    const scale = scaleOf(this.bench, this.#viewport);
    const halo = svg`stroke="${palette.paper}" stroke-width="2.5" stroke-linejoin="round" paint-order="stroke"`;
    const pin = ([{ text, look }, [x, y]]: [Pin, Point]): Markup => {
      const wide = widthOf(text, 11, 600) + 12;
      const [paper, ink] = look === "tag" ? [palette.ink, palette.paper] : [palette.paper, palette.muted];
      return look === "area"
        ? svg`<text x="${x}" y="${y + 4}" fill="${palette.muted}" ${halo}>${text}</text>`
        : svg`<rect x="${x - wide / 2}" y="${y - 9}" width="${wide}" height="18" rx="5" fill="${paper}"/><text x="${x}" y="${y + 4}" fill="${ink}">${text}</text>`;
    };
    const [space, bar] = [
      this.#space,
      svg`<path d="M${width - 18} ${height - 4}h${-scale.pixels}" stroke="${palette.muted}" stroke-width="2"/>
<text x="${width - 18 - scale.pixels / 2}" y="${height - 9}" fill="${palette.muted}" ${halo}>${scale.text}</text>`,
    ];
    const pins =
      space?.inPicture(this.#size, () => pinsOf(this.bench, space)) ?? pinsOf(this.bench, this.#viewport);
    return svg`<g font-size="11" font-weight="600" text-anchor="middle">
${pins.map(pin)}
${space ? "" : bar}
${tool.clock && tool.clock.time < tool.clock.duration && svg`<text x="18" y="${height - 6}" font-size="14" text-anchor="start" fill="${palette.ink}" ${halo}>At ${duration(tool.clock.time)}</text>`}
</g>`;
  }
}
