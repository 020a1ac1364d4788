// SVG as text. Whatever is put into the template is escaped, unless it is markup itself.

export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | undefined | false | Part[];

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
