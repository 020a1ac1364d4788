import { defineConfig } from "@playwright/test";
import { launchOptions } from "../../www/build/chromium.mjs";

export default defineConfig({
  outputDir: "../../test-results",
  // WebGL may be drawn in software, which takes every core there is.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    launchOptions,
    viewport: { width: 1100, height: 760 },
    colorScheme: "light",
    reducedMotion: "reduce",
    serviceWorkers: "block",
  },
});
