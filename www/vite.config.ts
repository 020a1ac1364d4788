import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { manual } from "./build/manual.mjs";

const here = (path: string): string => join(import.meta.dirname, path);

/** Adds the manual, the samples and the service worker. */
const site: Plugin = {
  name: "site",
  enforce: "post",
  configureServer({ middlewares }) {
    middlewares.use((request, response, next) => {
      const path = request.url?.split("?")[0]?.slice(1).replace(/\/$/, "/index.html") ?? "";
      const file = path.startsWith("docs/") ? manual().get(path) : undefined;
      if (path === "levelscope.js") request.url = "/src/package/index.ts";
      if (file) response.end(file);
      else next();
    });
  },
  generateBundle(_, bundle) {
    const added = manual();
    const built = Object.values(bundle).map(
      (file) => [file.fileName, file.type === "chunk" ? file.code : file.source] as const,
    );
    const copied = readdirSync(here("public")).map(
      (name) => [name, readFileSync(here(`public/${name}`))] as const,
    );
    const files = new Map<string, string | Uint8Array>([...built, ...copied, ...added]);
    const hash = [...files.values()]
      .reduce((sum, content) => sum.update(content), createHash("sha256"))
      .digest("hex");
    const head = `const FILES = ${JSON.stringify([...files.keys()])};\nconst BUILD = "${hash.slice(0, 16)}";\n`;
    added.set("offline.js", head + readFileSync(here("offline/offline.js")));
    for (const [fileName, source] of added) this.emitFile({ type: "asset", fileName, source });
  },
};

export default defineConfig({
  // Relative addresses let the site work under any path.
  base: "./",
  plugins: [site],
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    target: "es2022",
    assetsInlineLimit: 0,
    // An embed must add nothing to the head of the page that holds it.
    modulePreload: false,
    license: { fileName: "licences.md" },
    rolldownOptions: {
      input: { index: here("index.html"), levelscope: here("src/package/index.ts") },
      preserveEntrySignatures: "allow-extension",
      output: {
        entryFileNames: ({ name }) => (name === "levelscope" ? "levelscope.js" : "assets/[name]-[hash].js"),
      },
    },
  },
  worker: { format: "es" },
});
