// The runner of the paper's grid, shrunk to a toy treebank and a tiny network.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/node/package.ts";
import { run } from "../cli/run.ts";
import { scratch } from "../node/scratch.ts";
import { TINY, toyConllu } from "../toy-treebank.ts";

const script = (name, ...args) =>
  execFileSync("npx", ["tsx", packagePath("experiments/paper", name), ...args], { encoding: "utf8", stdio: "pipe" });

test("runs are recorded once, and the page has the intervals of `evaluate`", () => {
  const path = scratch(
    Object.fromEntries(
      ["train", "dev", "test"].map((split, seed) => [`tr_imst-ud-${split}.conllu`, toyConllu(15, seed)]),
    ),
  );
  const tiny = Object.entries({ ...TINY, maxEpochs: 2, "pruner.maxHeads": 2 }).flatMap(([key, value]) => [
    "--set",
    `${key}=${value}`,
  ]);
  const grid = (only, ...more) =>
    script(
      "run.ts",
      path(),
      path("work"),
      "--only",
      only,
      "--records",
      path("runs.jsonl"),
      "--threads",
      "1",
      ...tiny,
      ...more,
    );
  grid("/second");
  grid("/(marginal|hinge|second)");
  const records = readFileSync(path("runs.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.map(({ name }) => name)).toEqual(["tr_imst/second", "tr_imst/marginal", "tr_imst/hinge"]);
  expect(records[0].command).toContain("--pruner marginal.safetensors");
  expect(() => grid("/hinge", "--records", path("other.jsonl"), "--set", "maxEpochs=3")).toThrow("by another command");

  script("page.ts", path("runs.jsonl"));
  const page = readFileSync(path("runs.md"), "utf8");
  const parses = ["hinge", "second"].map((system) => path(`work/tr_imst/${system}.conllu`));
  const { systems, comparisons } = JSON.parse(
    run(["evaluate", path("tr_imst-ud-test.conllu"), ...parses, "--json"]).stdout,
  );
  const { low, high } = comparisons[0].metrics.LAS;
  expect(page.replace(/[+−](?=\d)/g, "")).toContain(`(${Math.abs(low).toFixed(2)} to ${Math.abs(high).toFixed(2)})`);
  expect(page).toContain(`${systems[1].metrics.LAS.f1.toFixed(2)} (73.30 / 65.86) | not run (74.59 / 67.96)`);
  expect(readFileSync(path("tr_imst-depth.svg"), "utf8")).toContain("Second order");
  expect(page).not.toContain("## Findings");
});

test.each([
  [["--set", "maxBatches=5"], "their own --records"],
  [["--vectors", "hun=vectors.txt"], "language of a treebank"],
  [["--only", "*hinge"], "--only: Invalid regular expression"],
  [["--records", "cut.jsonl"], /Line 2 of .*cut.jsonl/],
])("the runner refuses %j", (flags, message) => {
  const treebank = ["train", "dev", "test"].map((split) => [`tr_imst-ud-${split}.conllu`, toyConllu(1, 0)]);
  const path = scratch({ ...Object.fromEntries(treebank), "cut.jsonl": '{}\n{"name":' });
  const located = flags.map((flag) => (flag.endsWith(".jsonl") ? path(flag) : flag));
  expect(() => script("run.ts", path(), path("work"), "--list", ...located)).toThrow(message);
});
