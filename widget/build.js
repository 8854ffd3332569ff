// Builds the files that the Python package ships. With --check, fails if the committed ones differ.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const WIDGET_BYTES = 500_000;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const bundledPackages = new Set();

async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: here("."),
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    charset: "utf8",
    // The MCP Apps library would log every message, todos and all.
    drop: ["console"],
    metafile: true,
    write: false,
  });
  for (const [path, { bytesInOutput }] of Object.entries(Object.values(metafile.outputs)[0].inputs)) {
    const name = path.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1];
    if (name && bytesInOutput) bundledPackages.add(name);
  }
  return outputFiles[0].text;
}

function licenses() {
  const texts = new Map();
  for (const name of [...bundledPackages].sort()) {
    const file = readdirSync(here(`node_modules/${name}`)).find((each) => each.startsWith("LICENSE"));
    const text = readFileSync(here(`node_modules/${name}/${file}`), "utf8").trim();
    texts.set(text, [...(texts.get(text) ?? []), name]);
  }
  return [...texts].map(([text, names]) => `===== ${names.join(", ")} =====\n\n${text}\n`).join("\n");
}

const styles = await bundle("src/styles/index.css");
const widget = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>Duebook</title><style>${styles}</style></head>
<body><script type="module">${await bundle("src/hosts/chat.ts")}</script></body></html>
`;
const size = Buffer.byteLength(widget);
if (size > WIDGET_BYTES) throw new Error(`The widget is ${size} bytes; the limit is ${WIDGET_BYTES}.`);

const outputs = {
  "widget.html": widget,
  "app/page.js": await bundle("src/hosts/page/page.ts"),
  "app/page.css": styles,
  "app/worker.js": await bundle("src/hosts/page/worker.ts"),
  "LICENSES.txt": licenses(),
};
for (const [name, text] of Object.entries(outputs)) {
  const path = here(`../server/duebook/widget/${name}`);
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) throw new Error(`${name} is stale: run "npm run build" in widget/.`);
  console.log(`${name}: ${Buffer.byteLength(text)} bytes`);
}
