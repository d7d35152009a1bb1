import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { usableCores } from "../../src/node/cores.ts";
import { scratch } from "./scratch.ts";

vi.mock("node:os", async (original) => ({ ...(await original()), availableParallelism: () => 16 }));

test.each([
  [{}, 16],
  [{ "cpu.max": "max 100000\n" }, 16],
  [{ "cpu.max": "50000 100000\n" }, 1],
  [{ "cpu.max": "250000 100000\n" }, 3],
  [{ "cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n" }, 16],
  [{ "cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n" }, 2],
])("a control group with %j may use %i of 16 cores", (files, cores) => {
  const path = scratch();
  mkdirSync(path("cpu"));
  for (const [name, content] of Object.entries(files)) writeFileSync(path(name), content);
  expect(usableCores(path())).toBe(cores);
});
