// The linux-arm64 addon, loaded by a real arm64 Node under qemu-user.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "tsdown";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/node/package.ts";
import { kernelSuite } from "../nn/kernel-suite.ts";
import { scratch } from "../node/scratch.ts";
import { lacks } from "./environment.ts";

/** A folder into which Debian's arm64 nodejs and its libraries are unpacked. */
const root = process.env.ROOTWARD_ARM64_ROOT ?? "";
const node = join(root, "usr/bin/node");
const lacksNode = root === "" || !existsSync(node);
if (lacksNode && process.env.CI) throw new Error("Missing: an arm64 Node. Set ROOTWARD_ARM64_ROOT, as .ci/run does.");

async function runSuite(cpu: string, titlePattern = "") {
  const path = scratch();
  const entry = { main: packagePath("test/nn/suite-main.ts") };
  await build({ config: false, entry, outDir: path(), target: "node18", dts: false, logLevel: "error" });
  const command = [node, path("main.mjs"), packagePath("prebuilds/linux-arm64.node"), titlePattern];
  const { stdout } = await promisify(execFile)("qemu-aarch64", ["-cpu", cpu, "-L", root, ...command]);
  return JSON.parse(stdout);
}

describe.skipIf(lacksNode || lacks({ programs: ["qemu-aarch64"] }))("linux-arm64", () => {
  test("passes the kernel suite with and without dot-product instructions", async () => {
    const passed = Object.fromEntries(kernelSuite.map(([title]) => [title, "passed"]));
    const report = await runSuite("neoverse-n1");
    expect(Object.keys(report)).toEqual(["neon-dotprod", "neon"]);
    expect(report).toEqual({ "neon-dotprod": passed, neon: passed });
  });

  test("offers plain NEON alone on a CPU that lacks them", async () => {
    const title = "int8 products are exact on integers that fit";
    expect(await runSuite("cortex-a53", title)).toEqual({ neon: { [title]: "passed" } });
  });
});
