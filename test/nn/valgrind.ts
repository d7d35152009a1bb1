// The kernel suite under valgrind's memcheck, which offers no instruction set above AVX2. It takes some minutes.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "tsdown";
import { packagePath } from "../../src/node/package.ts";

const folder = mkdtempSync(join(tmpdir(), "rootward-"));
const entry = { main: packagePath("test/nn/suite-main.ts") };
await build({ config: false, entry, outDir: folder, dts: false, logLevel: "error" });
const addon = packagePath("prebuilds", `${process.platform}-${process.arch}.node`);
// V8 scans its own stack, unset parts included, so only the addresses are checked.
const memcheck = ["--error-exitcode=1", "--undef-value-errors=no", "--partial-loads-ok=no", "--redzone-size=256"];
const { status, stdout, error } = spawnSync(
  "valgrind",
  [...memcheck, process.execPath, join(folder, "main.mjs"), addon],
  {
    env: { ...process.env, ROOTWARD_BARE_BUFFERS: "1" },
    stdio: ["ignore", "pipe", "inherit"],
  },
);
rmSync(folder, { recursive: true });
if (error) throw error;
const outcomes = Object.values(JSON.parse(stdout)).flatMap(Object.entries);
const failures = outcomes.filter(([, outcome]) => outcome !== "passed");
console.log(`${outcomes.length - failures.length} of ${outcomes.length} checks passed.`, ...failures);
process.exitCode = Number(status !== 0 || failures.length > 0 || outcomes.length === 0);
