// SVG as text. Whatever is put into the template is escaped, unless it is markup itself.

export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | undefined | false | Part[];

export const FONT = "Inter, system-ui, sans-serif";

export function svg(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: strings }, ...parts.map(written)));
}

function written(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(written).join("\n");
  if (typeof part === "number") return short(part);
  // XML has no way to write most control characters, or half of a surrogate pair.
  return (part || "")
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ")
    .replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
}

/** A hundredth of a pixel is as fine as any picture needs. */
export function short(value: number): string {
  return String(Math.round(value * 100) / 100);
}

const ruler = document.createElement("canvas").getContext("2d");

export function widthOf(text: string, size: number, weight = 400): number {
  if (ruler) ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler?.measureText(text).width ?? 0;
}

/** Breaks a text between words, into lines of at most this many pixels. */
export function wrapped(text: string, size: number, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export function svgBlob(markup: Markup): Blob {
  return new Blob([markup.text], { type: "image/svg+xml" });
}

export async function imageOf(markup: Markup): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = URL.createObjectURL(svgBlob(markup));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}
