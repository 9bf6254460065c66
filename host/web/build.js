// Bundles the pages around the engine: `node build.js ENGINE_FOLDER OUT_FOLDER`. `web.sh` runs it.

import { build } from "esbuild";
import { marked } from "marked";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

const [engine, out] = process.argv.slice(2).map((path) => resolve(path));
const here = (path) => join(import.meta.dirname, path);
const read = (path) => readFileSync(here(path), "utf8");
const packages = new Set();

function write(path, contents) {
  mkdirSync(dirname(join(out, path)), { recursive: true });
  writeFileSync(join(out, path), contents);
}

const font = { name: "font", setup: (it) => it.onResolve({ filter: /^font\.otf$/ }, () => ({ path: here("../../sdk/assets/Inter-SemiBold.otf") })) };

async function bundle(entry, define = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [here(`site/${entry}`)],
    absWorkingDir: here("."),
    alias: { "cabinet:engine": join(engine, "engine.js") },
    define: { "import.meta.url": '"file:///"', ...define },
    loader: { ".otf": "dataurl" },
    plugins: [font],
    target: "es2022",
    format: entry === "predictor.js" ? "esm" : "iife",
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  for (const input of Object.keys(metafile.inputs)) packages.add(input.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  return outputFiles[0].text;
}

/** Puts each part in place of its `{{name}}`. */
const fill = (page, parts) => read(`site/${page}`).replace(/{{(\w+)}}/g, (mark, name) => parts[name] ?? mark);

/** A page of the manual. Its pictures, and its links to the source, would lead nowhere. */
function rendered(page, folder) {
  const renderer = new marked.Renderer();
  renderer.image = () => "";
  renderer.heading = function ({ tokens, text, depth }) {
    const id = text.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");
    return `<h${depth}${folder ? "" : ` id="${id}"`}>${this.parser.parseInline(tokens)}</h${depth}>`;
  };
  renderer.link = function ({ href, tokens }) {
    const [text, address] = [this.parser.parseInline(tokens), href.replace(/^([\w-]+)\.md/, `${folder}$1.html`)];
    return href.startsWith("../") ? text : `<a href="${address}"${folder ? ' target="_blank"' : ""}>${text}</a>`;
  };
  return marked.parse(read(`../../docs/${page}`), { renderer });
}

const wasm = readFileSync(join(engine, "engine.wasm"));
const define = { "globalThis.WORKER_SOURCE": JSON.stringify(await bundle("worker.js")) };
const [player, icon] = [read("site/player.html"), read("public/index.html").match(/<link\s+rel="icon"[^>]*>/)[0]];

write("page.html", fill("page.html", { icon, player, style: await bundle("page.css"), script: await bundle("exported.js", define) }));
write("site/index.html", fill("index.html", { icon, player, tutorial: rendered("tutorial.md", "manual/") }));
write("predictor.js", await bundle("predictor.js", define));
write("site/playground.js", await bundle("playground.js", define));
write("site/playground.css", await bundle("playground.css"));
// Not every host would compress it, and some would unpack a .gz on the way.
write("site/engine.bin", gzipSync(wasm, { level: 9 }));
for (const page of readdirSync(here("../../docs")).filter((name) => name.endsWith(".md"))) {
  write(`site/manual/${page.replace(/md$/, "html")}`, fill("manual.html", { icon, text: rendered(page, "") }));
}
packages.delete(undefined);
const notices = ["../../LICENSE", "../../sdk/assets/Inter-LICENSE.txt", ...[...packages].sort().map((folder) => `${folder}/LICENSE`)];
write("site/licenses.txt", notices.map((path) => `${path.replace(/^(\.\.\/|node_modules\/)+/, "")}\n\n${read(path)}`).join("\n\n"));
write("build.txt", wasm.toString("latin1").match(/cabinet-build-[0-9a-f]{16}/)[0]);
console.log(`The web engine is in ${out}`);
