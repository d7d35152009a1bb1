// Runs the examples of the README and the manual as they are written.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { packagePath } from "../src/node/package.ts";
import { cli } from "./cli/run.ts";
import { scratch } from "./node/scratch.ts";
import { V8_FLAGS } from "./v8-flags.ts";

export const blocksIn = (markdown, language) =>
  [...markdown.matchAll(RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"))].map(([, code]) => code);

export const blocksOf = (page, language) => blocksIn(readFileSync(packagePath(page), "utf8"), language);

/** A project that has Rootward installed. */
export function project(files = {}) {
  const path = scratch(files);
  mkdirSync(path("node_modules"));
  symlinkSync(packagePath(), path("node_modules/rootward"));
  const execute = (command, ...args) => execFileSync(command, args, { cwd: path(), encoding: "utf8", stdio: "pipe" });
  return {
    path,
    node: (code) => execute(process.execPath, ...V8_FLAGS, "--input-type=module", "-e", code),
    shell: (code) =>
      execute("bash", "-ec", `rootward() { "${process.execPath}" ${V8_FLAGS.join(" ")} "${cli}" "$@"; }\n${code}`),
  };
}
