// `check` on the official validator's own test files, and on a released treebank.
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { checkTreebank } from "../../src/entries/treebank.ts";
import { scratch } from "../node/scratch.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

const FAILING_IDS = `
import sys
from udtools.incident import Error
from udtools.validator import Validator
incidents = Validator(lang="pt", level=3, output=None).validate_files([sys.argv[1]]).error_tracker
print(" ".join({i.sentid for i in incidents if isinstance(i, Error)}))
`;

async function filesWithout(folder, isRight) {
  const wrong = [];
  for (const file of readdirSync(dataPath("conllu-cases", folder))) {
    const { faults } = await checkTreebank(dataPath("conllu-cases", folder, file));
    // Many of the files have the feature "Tens", which is not the fault that they are about.
    if (!isRight(faults.filter(({ message }) => !message.includes("Tens=")))) wrong.push(file);
  }
  return wrong;
}

describe.skipIf(lacks({ data: ["conllu-cases", "ud-current/pt_bosque"], modules: ["udtools"] }))("check", () => {
  test("passes the valid files", async () => {
    expect(await filesWithout("valid", (faults) => faults.length === 0)).toEqual([]);
  });

  test.each([
    ["invalid-level1", []],
    ["invalid-level2", ["parallel-id.conllu.gz"]],
    ["invalid-level3", []],
  ])("fails the files of %s", async (folder, unchecked) => {
    expect(await filesWithout(folder, (faults) => faults.length > 0)).toEqual(unchecked);
  });

  test("fails the sentences of a released treebank that the validator fails", async () => {
    const text = gunzipSync(readFileSync(dataPath("ud-current/pt_bosque/dev.conllu.gz")));
    const file = scratch({ "dev.conllu": text })("dev.conllu");
    const { faults } = await checkTreebank(file);
    const theirs = runPython(["-c", FAILING_IDS, file]).trim().split(" ");
    expect([...new Set(faults.map(({ sentence }) => sentence))].sort()).toEqual(theirs.sort());
  });
});
