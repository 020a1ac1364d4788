// What the share dialog hands out, as text.

/** The longest message that each takes, in characters. */
export const CHAT_LIMITS: [name: string, most: number][] = [
  ["Discord", 2000],
  ["Slack", 4000],
  ["Telegram", 4096],
];

export interface Embed {
  /** The address of this copy of Levelscope, ending in a slash. */
  site: string;
  name: string;
  /** A link's fragment with its `#`, or the address of a scene file. */
  source: string;
  autoplay: boolean;
}

function attribute(text: string): string {
  return text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
}

export function fragmentOf(source: string): string {
  return source.startsWith("#")
    ? source
    : `#src=${source.replace(/[\s()<>"]/g, (c) => (/[()]/.test(c) ? `%${c.charCodeAt(0).toString(16)}` : encodeURIComponent(c)))}`;
}

export function elementSnippet({ site, source, autoplay }: Embed): string {
  return `<script type="module" src="${attribute(site)}levelscope.js"></script>\n<level-scope${autoplay ? " autoplay" : ""} src="${attribute(source)}"></level-scope>`;
}

export function iframeSnippet({ site, name, source, autoplay }: Embed): string {
  const address = `${site}embed.html${autoplay ? "?autoplay" : ""}${fragmentOf(source)}`;
  return `<iframe title="${attribute(name)}" loading="lazy" width="100%" height="480" style="border: 0" src="${attribute(address)}"></iframe>`;
}

export function markdownSnippet({ site, name, source }: Embed, picture: string): string {
  return `[![${name.replace(/\s+/g, " ").replace(/[\\[\]<>&*_`]/g, "\\$&")}](${picture})](${site}${fragmentOf(source)})`;
}
