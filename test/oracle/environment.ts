import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

export const python = process.env.ROOTWARD_PYTHON ?? "python3";

/** A path inside the folder of treebanks and vectors that ROOTWARD_DATA names. */
export const dataPath = (...parts: string[]) => join(process.env.ROOTWARD_DATA ?? "", ...parts);

/** For `describe.skipIf`: whether something that a suite needs is missing. In CI that is an error, not a skip. */
export function lacks({ data = [], modules = [], programs = [] }: Record<string, string[]>) {
  const missing = [
    ...data.filter((path) => !process.env.ROOTWARD_DATA || !existsSync(dataPath(path))),
    ...modules.filter((name) => {
      const probe = `import importlib.util, sys; sys.exit(importlib.util.find_spec("${name}") is None)`;
      return spawnSync(python, ["-c", probe]).status !== 0;
    }),
    ...programs.filter((name) => spawnSync(name, ["--version"]).error),
  ];
  if (missing.length > 0 && process.env.CI) {
    throw new Error(`Missing: ${missing.join(", ")}. Set ROOTWARD_DATA and ROOTWARD_PYTHON, as .ci/run does.`);
  }
  return missing.length > 0;
}

/** Runs Python and returns what it printed. */
export function runPython(args: string[], input?: string) {
  const result = spawnSync(python, args, { input, encoding: "utf8", maxBuffer: 1 << 30 });
  if (result.status !== 0) throw new Error(`Python failed: ${result.stderr}${result.stdout}`);
  return result.stdout;
}
