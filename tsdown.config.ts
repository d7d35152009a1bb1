import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Rolldown, type UserConfig } from "tsdown";
import { packNgrams } from "./scripts/ngram-table.ts";
import { peggyPlugin } from "./scripts/peggy-plugin.js";
import { NGRAM_FILE } from "./src/node/languages/ngrams.ts";
import { SMALL_MODELS } from "./src/node/languages/ready-models.ts";

/** A browser gets its kernels inside the script. Gzip before base64 makes them a quarter of the size. */
const gzippedKernels = {
  name: "gzipped-kernels",
  load: (id: string) =>
    id.endsWith("kernels-unshared.wasm")
      ? { code: `export default "${gzipSync(readFileSync(id), { level: 9 }).toString("base64")}";`, moduleType: "js" }
      : null,
};

/**
 * Each of zod's types refers to the code that writes it as JSON Schema, which would add 17 KB to a browser's bundle. Only
 * the server needs that code, and `z.toJSONSchema` finds it without these references.
 */
const leanZod = {
  name: "lean-zod",
  transform: (code: string, id: string) =>
    /zod.v4.classic.schemas\.js$/.test(id)
      ? code.replace(/^ .*(?:_zod\.processJSONSchema = |JSONSchemaMethod\().*$/gm, "")
      : null,
};

let packed: Promise<string> | undefined;

const ngramTable: Rolldown.Plugin = {
  name: "ngram-table",
  async generateBundle() {
    packed ??= packNgrams().then((table) => JSON.stringify(table));
    this.emitFile({ type: "asset", fileName: NGRAM_FILE, source: await packed });
  },
};

const shared = {
  fixedExtension: false,
  checks: { pluginTimings: false },
  loader: { ".wasm": "base64" },
  plugins: [peggyPlugin, gzippedKernels, leanZod],
} satisfies UserConfig;

/** Packages whose code is copied into dist/. */
const BUNDLED = [
  "zod",
  "@huggingface/tokenizers",
  "string-width",
  "strip-ansi",
  "ansi-regex",
  "get-east-asian-width",
  "csv-parse",
  "entities",
];
/** markdown-it and what it imports are copied into dist/ too, since its seventy files are slow to load. */
const MARKDOWN_IT = ["markdown-it", "linkify-it", "mdurl", "punycode.js", "uc.micro"];
/** These are copied only into the playground. */
const IN_PLAYGROUND = ["diff", "parse5", "saxes", "xmlchars"];
const licences = [...BUNDLED, ...MARKDOWN_IT, ...IN_PLAYGROUND].map((name) => ({
  // The package of saxes lacks the licence file that its repository has.
  from: name === "saxes" ? "scripts/saxes/LICENSE" : `node_modules/${name}/{LICENSE,license}*`,
  to: `dist/licenses/${name}`,
}));

/** Node takes over a millisecond to load any file, so the small modules that every parse needs share two. */
const CHUNKS = Object.entries({
  sentences: [
    "document/(?!setting)[\\w-]+",
    "io/(?:lines|peek|streams)",
    "formats/(?:conllu(?:-reader|-rows|-writer)?|feats|further-columns|spacing|spreadsheet|writer)",
  ],
  files: ["node/(?:package|file-errors|folders|standard-streams|languages/ready-(?:models|languages))"],
}).map(([name, modules]) => ({
  name,
  test: (id: string) => RegExp(`/src/(?:${modules.join("|")})\\.ts$`).test(id.replaceAll("\\", "/")),
}));

export default defineConfig([
  {
    ...shared,
    entry: [
      "src/entries/{index,browser,markup,train,decode,evaluate,render,search,corpus,treebank}.ts",
      {
        server: "src/server/server.ts",
        cli: "src/cli/main.ts",
        worker: "src/node/worker.ts",
        "search-worker": "src/node/search/worker.ts",
        // As entries these get files of their own, which an app's bundler drops whole, with what they import lazily.
        "input-formats": "src/formats/input.ts",
        "html-reader": "src/formats/markup/html.ts",
        "markdown-reader": "src/formats/markup/markdown.ts",
        "output-formats": "src/formats/output.ts",
      },
    ],
    platform: "node",
    target: "node20.19",
    // Loading zod's hundred files would take a fifth of the time to a first parse.
    deps: { alwaysBundle: ["zod", ...MARKDOWN_IT], onlyBundle: ["zod", ...MARKDOWN_IT] },
    plugins: [...shared.plugins, ngramTable],
    copy: [...licences, { from: "node_modules/eld/LICENSE", to: "dist/licenses/eld" }],
    outputOptions: { codeSplitting: { groups: CHUNKS } },
    dts: true,
  },
  {
    ...shared,
    entry: ["web/page.ts", "web/worker.ts"],
    outDir: "dist/web",
    platform: "browser",
    target: "es2023",
    deps: { alwaysBundle: [/./], onlyBundle: [...BUNDLED, ...MARKDOWN_IT, ...IN_PLAYGROUND] },
    alias: { "./ngram-file.ts": resolve("web/ngram-file.ts") },
    plugins: [...shared.plugins, ngramTable],
    copy: ["web/index.html", "web/style.css"],
    define: {
      READY_MODELS: JSON.stringify(SMALL_MODELS.filter(({ name }) => existsSync(`models/${name}.safetensors`))),
    },
    minify: true,
    dts: false,
  },
]);
