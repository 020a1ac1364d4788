import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site work under any path.
  base: "./",
  build: { outDir: "../dist", emptyOutDir: true, target: "es2022", assetsInlineLimit: 0 },
  worker: { format: "es" },
});
