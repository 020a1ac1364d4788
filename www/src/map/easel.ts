// Gets a painter's work onto a canvas.
import type { Point } from "../../generated/api";
import { Renderer } from "../../generated/levelscope.js";
import { GlPainter } from "./gl-painter";
import type { Painter } from "./painter";
import type { Viewport } from "./viewport";

type Compose = (painter: Painter) => void;

export interface Easel {
  draw(viewport: Viewport, pixelRatio: number, compose: Compose): unknown;
  /** Frees what it holds on the GPU, until it next draws. */
  rest(): void;
}

/** For a canvas with a WebGL context of its own. */
export class OwnEasel implements Easel {
  #painter: GlPainter | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    redraw: () => void,
  ) {
    this.#painter = new GlPainter(new Renderer(canvas));
    canvas.addEventListener("webglcontextlost", (event) => {
      // Without this, the browser never restores it.
      event.preventDefault();
      this.#painter = undefined;
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.#painter = new GlPainter(new Renderer(canvas));
      redraw();
    });
  }

  draw(viewport: Viewport, pixelRatio: number, compose: Compose): void {
    const gl = this.canvas.getContext("webgl2");
    this.#painter?.draw(
      viewport,
      [gl?.drawingBufferWidth ?? 1, gl?.drawingBufferHeight ?? 1],
      pixelRatio,
      compose,
    );
  }

  rest(): void {
    this.#painter?.release();
  }
}

/** A page gets about 16 WebGL contexts, so all embeds and exports share this one. */
let shared: { canvas: HTMLCanvasElement; renderer: Renderer; gl: WebGL2RenderingContext | null } | undefined;
const sharers = new Set<SharedEasel>();
const RETRY_MS = 250;

/** Draws on the shared context, and copies the picture to a plain canvas, which outlives that context. */
export class SharedEasel implements Easel {
  #painter: GlPainter | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly redraw: () => void = () => {},
  ) {
    canvas.addEventListener("contextrestored", redraw);
  }

  /** Returns false if the context was lost meanwhile. */
  draw(viewport: Viewport, pixelRatio: number, compose: Compose): boolean {
    if (!shared || shared.gl?.isContextLost()) {
      const canvas = document.createElement("canvas");
      shared = { canvas, renderer: new Renderer(canvas), gl: canvas.getContext("webgl2") };
    }
    const [{ canvas: source, renderer, gl }, { width, height }] = [shared, this.canvas];
    sharers.add(this);
    if (this.#painter?.renderer !== renderer) this.#painter = new GlPainter(renderer);
    // It only grows, as embeds of different sizes would have it allocated again for each.
    if (source.width < width) source.width = width;
    if (source.height < height) source.height = height;
    const size: Point = [width, height];
    this.#painter.draw(viewport, size, pixelRatio, compose);
    if (gl?.isContextLost()) {
      setTimeout(this.redraw, RETRY_MS);
      return false;
    }
    const target = this.canvas.getContext("2d");
    target?.clearRect(0, 0, ...size);
    target?.drawImage(source, 0, source.height - height, ...size, 0, 0, ...size);
    return true;
  }

  rest(): void {
    this.#painter?.release();
    this.#painter = undefined;
    sharers.delete(this);
    // Each iframe has a context of its own, so one that is out of sight must give it back.
    setTimeout(() => {
      if (sharers.size > 0) return;
      shared?.gl?.getExtension("WEBGL_lose_context")?.loseContext();
      shared = undefined;
    }, RETRY_MS);
  }
}
