import { defineConfig } from "tsdown";

export default defineConfig({
  entry: ["src/entries/*.ts", { cli: "src/cli/main.ts", worker: "src/node/worker.ts" }],
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: true,
});
