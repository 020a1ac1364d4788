// Measures text, and turns markup into files and images.
import type { Markup } from "../ui/svg";

export const FONT = "Inter, system-ui, sans-serif";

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
