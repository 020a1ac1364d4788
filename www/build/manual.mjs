// The manual: the README and docs/ as web pages, in which the embeds are live.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked } from "marked";
import { root } from "./run.mjs";

const read = (/** @type {string} */ path) => readFileSync(join(root, path));

/** Where a file of the repository lies in the site, if it does. @param {string} path */
function published(path) {
  if (path === "README.md") return "docs/index.html";
  if (path.startsWith("docs/")) return path.replace(/\.md$/, ".html");
  return path
    .match(/^www\/(?:public\/(.*)|(samples\/.*))/)
    ?.slice(1)
    .join("");
}

/** @returns {Map<string, string | Buffer>} The files of the manual and the samples, by their paths in the site. */
export function manual() {
  const listed = (/** @type {string} */ folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.includes("."))
      .map((name) => `${folder}/${name.replaceAll("\\", "/")}`);
  const contents = [...String(read("README.md")).matchAll(/^\| \[(.*?)\]\((.*?)\)/gm)].map(
    ([, title, path]) => [title, path],
  );
  const sources = ["README.md", ...listed("docs"), ...listed("www/samples")];
  return new Map([
    ...sources.map(
      (path) =>
        /** @type {const} */ ([
          published(path) ?? path,
          path.endsWith(".md") ? page(path, contents) : read(path),
        ]),
    ),
    ["docs/manual.css", read("www/manual.css")],
  ]);
}

/**
 * @param {string} path
 * @param {(string | undefined)[][]} contents
 */
function page(path, contents) {
  const own = published(path) ?? path;
  const to = (/** @type {string} */ file) => posix.relative(posix.dirname(own), file) || ".";
  const markdown = new Marked({
    walkTokens(token) {
      if ((token.type !== "link" && token.type !== "image") || /^(\w+:|#)/.test(token.href)) return;
      const [file = "", anchor] = token.href.split("#");
      const target = published(posix.join(posix.dirname(path), file));
      // The rest of the repository is not on the site.
      if (target) token.href = to(target) + (anchor ? `#${anchor}` : "");
      else token.type = "em";
    },
    renderer: {
      heading({ tokens, depth, text }) {
        const id = text
          .toLowerCase()
          .replace(/[^\w\s-]/g, "")
          .replaceAll(" ", "-");
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
  });
  const text = String(read(path));
  const links = [["Overview", "README.md"], ...contents].map(
    ([title, file = ""]) =>
      `<a href="${to(published(file) ?? file)}"${file === path ? ' aria-current="page"' : ""}>${title}</a>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text.match(/^# (.*)/)?.[1]} · Levelscope manual</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${to("docs/manual.css")}">
<script type="module" src="${to("levelscope.js")}"></script>
<nav><a class="app" href="${to(".")}/">Open Levelscope</a>${links.join("")}</nav>
<main>
${markdown.parse(text, { async: false })}</main>
</html>
`;
}
