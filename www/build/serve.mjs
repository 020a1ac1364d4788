// A bare static host for dist/, under a sub-path and with no special headers, for tests and benchmarks.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { root } from "./run.mjs";

const BASE = "/some/sub/path/";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };

/**
 * Listens on a free port of this machine.
 * @param {string} folder
 * @returns {Promise<{ url: string, close(): void }>}
 */
export function serve(folder = "dist") {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const file = join(root, folder, pathname.slice(BASE.length) || "index.html");
    const body = pathname.startsWith(BASE) ? await readFile(file).catch(() => undefined) : undefined;
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" })
      .end(body);
  });
  return new Promise((resolve) => {
    server.listen(0, "127.0.0.1", () => {
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ url: `http://127.0.0.1:${port}${BASE}`, close: () => server.close().closeAllConnections() });
    });
  });
}
