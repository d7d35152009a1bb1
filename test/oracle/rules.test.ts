// Our statement of UD's rules against the official validator, on gold trees that are damaged at random.
import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatConllu, subtreeOf } from "../../src/entries/index.ts";
import { formatFeats } from "../../src/formats/feats.ts";
import { Random } from "../../src/nn/random.ts";
import { readSentences } from "../../src/node/read-files.ts";
import { createChecker, RULES } from "../../src/trees/ud-rules.ts";
import { collect } from "../english.ts";
import { scratch } from "../node/scratch.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

/** Whether words have a space between them is no matter of the tree, so that one test is left out. */
const FAILING_IDS = `
import sys
from udtools.incident import Error
from udtools.validator import Validator
incidents = Validator(lang="en", level=3, output=None).validate_files([sys.argv[1]]).error_tracker
print(" ".join({i.sentid for i in incidents if isinstance(i, Error) and i.level == 3 and i.testid != "goeswith-nospace"}))
`;

describe.skipIf(lacks({ data: ["ud-current/en_ewt"], modules: ["udtools"] }))("UD's rules", () => {
  test("fail the sentences that the validator fails at level 3", async () => {
    const sentences = await collect(readSentences(dataPath("ud-current/en_ewt/dev.conllu.gz")));
    const random = new Random("damage");
    const pick = (items) => items[Math.floor(items.length * random.uniform())];
    const attached = sentences.flatMap(({ words }) => words).filter(({ head }) => head > 0);
    for (const [index, sentence] of sentences.entries()) {
      sentence.comments = [`# sent_id = ${index}`, `# text = ${sentence.text}`];
      sentence.emptyNodes = [];
      for (const word of sentence.words) word.deps = null;
      const word = pick(sentence.words);
      const below = subtreeOf(sentence, word);
      if (index % 3 === 0) word.upos = pick(attached).upos;
      else if (word.head === 0) continue;
      else if (index % 3 === 1) word.deprel = pick([...new Set(attached.map(({ deprel }) => deprel))]);
      else word.head = pick(sentence.words.filter((other) => other !== word && !below.includes(other))).id;
    }
    const file = scratch()("damaged.conllu");
    writeFileSync(file, sentences.map(formatConllu).join(""));
    const theirs = runPython(["-c", FAILING_IDS, file]).trim().split(" ").map(Number);

    const check = createChecker(
      RULES.filter(({ name }) => !name.startsWith("lemma-of")),
      { auxiliaries: [], copulas: [] },
    );
    const ours = [...sentences.keys()].filter((index) => {
      const [heads, deprels, upos, feats, lemma] = ["head", "deprel", "upos", "feats", "lemma"].map((name) =>
        sentences[index].words.map((word) => word[name]),
      );
      return check({ heads, deprels, upos, lemma, feats: feats.map(formatFeats) }).length > 0;
    });
    expect(ours.length).toBeGreaterThan(300);
    expect(ours).toEqual(theirs.sort((a, b) => a - b));
  });
});
