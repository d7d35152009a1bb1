import { defineConfig } from "tsdown";

const shared = { fixedExtension: false, checks: { pluginTimings: false }, loader: { ".wasm": "base64" } } as const;

export default defineConfig([
  {
    ...shared,
    entry: [
      "src/entries/{index,browser,train,decode,evaluate,render}.ts",
      {
        cli: "src/cli/main.ts",
        worker: "src/node/worker.ts",
        "server-worker": "src/server/worker.ts",
        "corpus-worker": "src/node/corpus/worker.ts",
      },
    ],
    platform: "node",
    target: "node20.19",
    // Loading zod's hundred files would take a fifth of the time to a first parse.
    deps: { alwaysBundle: ["zod"], onlyBundle: ["zod"] },
    dts: true,
  },
  {
    ...shared,
    entry: ["web/page.ts", "web/worker.ts"],
    outDir: "dist/web",
    platform: "browser",
    target: "es2023",
    deps: { alwaysBundle: [/./], onlyBundle: false },
    copy: ["web/index.html", "web/style.css"],
    minify: true,
    dts: false,
  },
]);
