// The commands on real treebanks, judged by the official validator.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { scratch } from "../node/scratch.ts";
import { dataPath, lacks, python } from "./environment.ts";

const split = (treebank, name) => dataPath(treebank, `${name}.conllu.gz`);

function trained(treebank, path, ...options) {
  const data = ["--train", split(treebank, "train"), "--dev", split(treebank, "dev")];
  expect(run(["train", ...data, "--out", path("model.safetensors"), ...options]).status).toBe(0);
  return (...more) => {
    const output = path("parsed.conllu");
    expect(
      run(["parse", "--model", path("model.safetensors"), split(treebank, "dev"), "-o", output, ...more]).status,
    ).toBe(0);
    return output;
  };
}

describe.skipIf(lacks({ data: ["ud-2.3/hu_szeged", "ud-current/en_ewt"], modules: ["udtools"] }))(
  "real treebanks",
  () => {
    test("300 batches of Hungarian go a long way, in int8 as in fp32", () => {
      const treebank = "ud-2.3/hu_szeged";
      const parse = trained(treebank, scratch(), "--max-batches", "300");
      const [int8, fp32] = ["int8", "fp32"].map((precision) => {
        const scores = run(["evaluate", "--json", split(treebank, "dev"), parse("--precision", precision)]);
        return JSON.parse(scores.stdout).systems[0].metrics.LAS.f1;
      });
      expect(int8).toBeGreaterThan(58);
      expect(Math.abs(int8 - fp32)).toBeLessThan(0.5);
    });

    test("three epochs of the convolutional parser find seven heads in ten, given the tags", () => {
      const treebank = "ud-2.3/hu_szeged";
      const parse = trained(treebank, scratch(), "--preset", "convolutional", "--set", "maxEpochs=3");
      const scores = run(["evaluate", "--json", split(treebank, "dev"), parse("--keep", "upos")]);
      // A processor's rounding moves the score as much as a seed does, between 72 and 75. One epoch gives 69.
      expect(JSON.parse(scores.stdout).systems[0].metrics.UAS.f1).toBeGreaterThan(71);
    });

    test("the output is valid, with multiword tokens and with or without the enhanced graph", () => {
      const parse = trained("ud-current/en_ewt", scratch(), "--max-batches", "60", "--set", "warmupBatches=5");
      const validate = "import sys; from udtools.cli import main; sys.exit(main())";
      for (const options of [[], ["--keep", "deps", "--confidence"]]) {
        const { status, stderr } = spawnSync(
          python,
          ["-c", validate, "--lang", "en", "--level", "2", parse(...options)],
          { encoding: "utf8" },
        );
        expect({ status, stderr }).toMatchObject({ status: 0, stderr: expect.stringContaining("PASSED") });
      }
    });
  },
);
