// A bare static host for dist/, under a sub-path and for tests and benchmarks.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve as resolvePath } from "node:path";
import { root } from "./run.mjs";

const BASE = "/some/sub/path/";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/**
 * Listens on a free port of this machine.
 * @param {string} folder
 * @param {Record<string, string>} headers
 * @returns {Promise<{ url: string, close(): void }>}
 */
export function serve(folder = "dist", headers = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const file = join(
      resolvePath(root, folder),
      pathname.slice(BASE.length).replace(/(^|\/)$/, "$1index.html"),
    );
    const body = pathname.startsWith(BASE) ? await readFile(file).catch(() => undefined) : undefined;
    response
      .writeHead(body ? 200 : 404, {
        ...headers,
        "content-type": TYPES[extname(file)] ?? "application/octet-stream",
      })
      .end(body);
  });
  return new Promise((resolve) => {
    server.listen(0, "127.0.0.1", () => {
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ url: `http://127.0.0.1:${port}${BASE}`, close: () => server.close().closeAllConnections() });
    });
  });
}
