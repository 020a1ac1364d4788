// Gets the level that a link holds, or that an address names.
import { readScene, sceneHeader } from "../../generated/levelscope.js";
import { type Lane, resultOf } from "../engine/lane";
import { NO_CHOICES, type Opened, opened } from "./project";

/** The importers' limit, which must hold before they have loaded. */
const MOST_BYTES = 128 << 20;
const MOST_COMPANIONS = 64;

/** The file that an address names, unless it is a link that holds its level. */
export function fileNamedBy(address: string): URL | undefined {
  const fragment = address.match(/#(.*)/s)?.[1];
  if (fragment !== undefined && !fragment.startsWith("src=")) return undefined;
  const named = fragment?.slice("src=".length) ?? address;
  // An address with no slash left in it has been percent-encoded as a whole.
  const text = /%2f/i.test(named) && !named.includes("/") ? decodeURIComponent(named) : named;
  const url = text && URL.canParse(text, document.baseURI) ? new URL(text, document.baseURI) : undefined;
  if (!url || !["http:", "https:", "blob:"].includes(url.protocol) || url.username || url.password)
    throw new Error(
      "the level's address must start with https:// or http://, and have no name or password in it",
    );
  return url;
}

export async function levelAt(address: string, lane: Lane): Promise<Opened> {
  const url = fileNamedBy(address);
  if (!url) return opened(await resultOf(lane.run("readLink", address)));
  const { file, host } = await download(url);
  // A scene needs no importer, which is the largest download of all.
  const parsed = await new Response(file).json().catch(() => undefined);
  if (parsed?.format === sceneHeader().format) return opened(readScene(parsed), [], host);
  for (const files = [file]; ; ) {
    const ticket = lane.run("open", files, NO_CHOICES);
    const outcome = await ticket.outcome;
    if (!("error" in outcome) || !outcome.wantsFile || files.length > MOST_COMPANIONS) {
      const { scene, repairs } = await resultOf(ticket);
      return opened(scene, repairs, host);
    }
    files.push((await download(new URL(encodeURIComponent(outcome.wantsFile), url))).file);
  }
}

async function download(url: URL): Promise<{ file: File; host: string }> {
  const name =
    new URLSearchParams(`name=${url.pathname.split("/").at(-1)?.replace(/[+&]/g, encodeURIComponent)}`).get(
      "name",
    ) || "level";
  const response = await fetch(url, { credentials: "omit", referrerPolicy: "no-referrer" }).catch(() => {
    // A browser does not tell a page which of these it was.
    throw new Error(
      `${name} did not come from ${url.host}. Either that host cannot be reached, or it does not let other sites read ` +
        "the file (CORS): it must send the header Access-Control-Allow-Origin: *. On GitHub, use the file's Raw address",
    );
  });
  const host = new URL(response.url).host;
  if (response.status === 404)
    throw new Error(`${host} has no file ${url.pathname} (404). It has moved, or it is private`);
  if (!response.ok)
    throw new Error(
      `${host} did not hand over ${name} (${response.status}). Levelscope never signs in, so the file must be public`,
    );
  if (response.headers.get("content-type")?.startsWith("text/html"))
    throw new Error(`${host} sent a web page in place of ${name}. Use the address of the file itself`);

  const parts: BlobPart[] = [];
  let size = 0;
  const write = (part: Uint8Array<ArrayBuffer>): void => {
    size += part.length;
    if (Math.max(size, Number(response.headers.get("content-length"))) > MOST_BYTES)
      throw new Error(`${name} is larger than the limit of ${MOST_BYTES >> 20} MB`);
    parts.push(part);
  };
  await response.body?.pipeTo(new WritableStream({ write }));
  return { file: new File(parts, name), host };
}
