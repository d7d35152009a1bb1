import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
export const run = (args, input?) => spawnSync(process.execPath, [cli, ...args], { input, encoding: "utf8" });
