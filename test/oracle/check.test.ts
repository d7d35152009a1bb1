// `check` on the official validator's own test files, and on a released treebank.
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { checkTreebank } from "../../src/entries/treebank.ts";
import { scratch } from "../node/scratch.ts";
import { VALIDATOR_CASES } from "../treebank/validator-cases.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

const FAILING_IDS = `
import sys
from udtools.incident import Error
from udtools.validator import Validator
incidents = Validator(lang="pt", level=3, output=None).validate_files([sys.argv[1]]).error_tracker
print(" ".join({i.sentid for i in incidents if isinstance(i, Error)}))
`;

const VERDICTS = `
import sys
from udtools.incident import Error
from udtools.validator import Validator
for file in sys.argv[1:]:
    incidents = Validator(lang="en", level=3, output=None).validate_files([file]).error_tracker
    print(any(isinstance(incident, Error) for incident in incidents))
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

  test.each(["invalid-level1", "invalid-level2", "invalid-level3"])("fails the files of %s", async (folder) => {
    expect(await filesWithout(folder, (faults) => faults.length > 0)).toEqual([]);
  });

  test("is tested on cases that the validator judges alike", () => {
    const path = scratch(Object.fromEntries(VALIDATOR_CASES.map(([, text], index) => [`${index}`, text])));
    const verdicts = runPython(["-c", VERDICTS, ...VALIDATOR_CASES.map((_, index) => path(`${index}`))]).split("\n");
    expect(VALIDATOR_CASES.map(([name], index) => [name, verdicts[index] === "True"])).toEqual(
      VALIDATOR_CASES.map(([name, , message]) => [name, message !== null]),
    );
  });

  test("fails the sentences of a released treebank that the validator fails", async () => {
    const text = gunzipSync(readFileSync(dataPath("ud-current/pt_bosque/dev.conllu.gz")));
    const file = scratch({ "dev.conllu": text })("dev.conllu");
    const { faults } = await checkTreebank(file);
    const theirs = runPython(["-c", FAILING_IDS, file]).trim().split(" ");
    expect([...new Set(faults.map(({ sentence }) => sentence))].sort()).toEqual(theirs.sort());
  });
});
