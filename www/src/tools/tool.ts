import type { TemplateResult } from "lit";
import type {
  Bounds,
  ExportFormat,
  Place,
  Point,
  Position,
  Request,
  ToolOption,
  Viewing,
} from "../../generated/api";
import type { Clock } from "../clock";
import type { Project } from "../document/project";
import type { Kind } from "../engine/messages";
import type { Query, Work } from "../engine/query";
import type { Drag } from "../map/gestures";
import type { Located } from "../map/lifts";
import type { Palette } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { StoreyPainter } from "../map/storey-painter";
import type { Storeys } from "../map/storeys";
import type { Viewport } from "../map/viewport";
import type { Options } from "../options";
import type { ChartSpec } from "../ui/chart";
import type { Markup } from "../ui/svg";

export interface Notice {
  text: string;
  /** An alert stays until it is dismissed. */
  alert?: boolean;
  /** The name of a file that the user should add. */
  wantsFile?: string;
}

/** What must follow the pointer is `live`, so that it never queues behind a tour. */
export type LaneName = "live" | "background" | "search" | `study ${number}`;

/** What a tool may use of the page. */
export interface Bench {
  readonly project: Project;
  readonly info: Query<"info">;
  readonly viewport: Viewport;
  readonly storeys: Storeys;
  readonly palette: Palette;
  readonly autoplay: boolean;
  readonly compares: boolean;
  /** The id of a marker. */
  selected: string | undefined;
  /** Each lane is a worker. A quiet query only improves an answer that is there, and raises no progress bar. */
  query<K extends Kind>(lane: LaneName, quiet?: boolean): Query<K>;
  showAs(view: Viewing): void;
  changed(): void;
  tell(notice: Notice | undefined): void;
  show(target: Bounds | Position): void;
  /** The nearest place on the floor within this many pixels of a pixel, if any. */
  snap(pixel: Point, pixels: number, walkable: boolean): Promise<Place | undefined>;
}

/** Something on the map that can be dragged. */
export interface Marker {
  id: string;
  at: Located;
  /** The way that it faces, in degrees. */
  heading?: number;
  /** A handle belongs to another marker, and may leave the floor. */
  owner?: string;
  move(place: Place, gesture: unknown): void;
  remove?(): void;
}

/** Text on the map. */
export interface Pin {
  text: string;
  at: Located;
  look: "area" | "tag" | "tag later";
}

/** One line of the map's legend. */
export interface Key {
  text: string;
  colour: string;
  look: "fill" | "hatch" | "line" | "dash" | "dot";
}

/** The figure that a tool leads with, the sentence that it begins, and any caveat. */
export type Lead = [figure: string, text: string, caveat?: string];

/** A chart that can be drawn at any size. */
export interface Plot {
  title: string;
  note: string;
  keys: Key[];
  draw(size: Point): Markup;
}

/** A table or some shapes that the engine can write out. */
export interface DataExport {
  title: string;
  format: ExportFormat;
  table?: string;
  /** An absent one has not been asked yet. */
  requests: (Request | undefined)[];
}

/** A tool whose clicks place markers on the floor, which can then be dragged. */
export interface Placer {
  /** Whether its markers must lie where a walker can stand. */
  readonly needsFooting: boolean;
  place?(place: Place): void;
  /** With no point, the pointer has left the map. */
  hover?(place: Place | undefined): void;
  markers(): Marker[];
}

/** A tool that takes the map's input itself. Points are in the level's coordinates. */
export interface DirectInput {
  /** Whether a drag from under the pointer would move something. */
  readonly overItem?: boolean;
  click(point: Point, event: { shiftKey: boolean }): void;
  doubleClick?(point: Point): void;
  hover?(point: Point): void;
  /** With no drag, the map pans. */
  grab?(point: Point, event: MouseEvent): Drag | undefined;
  /** Returns whether the key meant anything. An arrow key comes with its direction in the level. */
  key?(event: KeyboardEvent, arrow: Point | undefined): boolean;
}

/** What a tool shows over the level in the 3D view. */
export interface Aloft {
  /** In the level's units. */
  readonly height: number;
  paint(painter: StoreyPainter): void;
}

/** One job on the level: its input, its answers, and how they are shown. */
export interface Tool {
  /** One line that says what to click. */
  readonly hint: string;
  /** Whether the answer shown is for a scene that has since changed. */
  readonly stale: boolean;
  readonly placer?: Placer;
  readonly input?: DirectInput;
  readonly showsPicture?: boolean;
  /** It has no 3D view. */
  readonly planOnly?: boolean;
  /** With this, even a flat level has a 3D view. */
  readonly aloft?: Aloft;
  readonly clock?: Clock;
  readonly options?: Pick<Options<Record<string, ToolOption>>, "save" | "restore">;
  /** Asks for whatever the scene now needs. Called before every frame. */
  sync(): void;
  /** Takes dropped tables of times and places, which would otherwise open as trails. */
  takeTables?(files: File[]): Promise<void>;
  /** Another tool or level is about to take over. */
  leave?(): void;
  /** What the panel's numbers wait for. */
  work(): Work[];
  paint(sheet: Sheet): void;
  pins(): Pin[];
  legend(): Key[];
  lead?(): Lead;
  /** What comes under the lead. */
  panel(): TemplateResult;
  exports?(): DataExport[];
  /** What stands over the timeline. */
  chart?(): ChartSpec | undefined;
  /** The charts in its panel. */
  plots?(): Plot[];
}
