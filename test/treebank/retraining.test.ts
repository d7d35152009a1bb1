import { expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { train } from "../../src/entries/train.ts";
import { packagePath } from "../../src/node/package.ts";
import { scratch } from "../node/scratch.ts";
import { TINY, toyTreebank } from "../toy-treebank.ts";

async function trained({ set, ...options }) {
  const notices = [];
  const own = { out: scratch()("model"), threads: 1, maxBatches: 1, ...options };
  const sizes = options.init ? {} : TINY;
  const { dev } = await train(
    { ...own, set: { ...sizes, "segmenter.enabled": false, ...set } },
    { onNotice: (notice) => notices.push(notice) },
  );
  return { dev, out: own.out, notices: notices.join("\n") };
}

/** Sentences of a kind that the toy model gets wholly wrong: chains, with a label that it has never seen. */
const strange = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => {
    const sentence = sentenceOf(["a", "b", "c", `d${from + index}`]);
    for (const word of sentence.words)
      Object.assign(word, { head: word.id - 1, deprel: word.id === 1 ? "root" : "list" });
    return sentence;
  });

test("--init holds out only sentences that no earlier round has learnt, and at most half of them", async () => {
  const old = toyTreebank(200);
  const first = await trained({ train: old, dev: toyTreebank(10, 2), maxBatches: 100 });
  expect(first.dev.LAS).toBeGreaterThan(70);

  const second = await trained({ train: [...old, ...strange(10)], init: first.out });
  expect(second.notices).toMatch(/5 training sentences will be held out.*on 205 sentences/s);
  expect(second.notices).not.toContain("too high");
  expect(second.dev.LAS).toBeLessThan(40);

  const third = await trained({ train: [...old, ...strange(10), ...strange(1, 10)], init: second.out });
  expect(third.notices).toContain("3 training sentences will be held out");

  for (const dev of [undefined, old.slice(0, 10)]) {
    const { notices } = await trained({ train: old, dev, init: first.out });
    expect(notices.split("\n").at(-1)).toMatch(
      /already learnt 10 of the 10 dev sentences, so the dev scores are too high/,
    );
  }
});

test("a model without a record of its sentences gets a warning instead", async () => {
  const init = packagePath("test/released/version-2/compact.safetensors");
  expect((await trained({ train: toyTreebank(20), init })).notices).toContain("does not record which sentences");
});

test("train warns of typing errors and of a huge column, and of nothing in a sound treebank", async () => {
  const trees = toyTreebank(150);
  expect((await trained({ train: trees })).notices).not.toContain("Warning");

  trees[3].comments = ["# sent_id = slip"];
  trees[3].words.find(({ deprel }) => deprel === "nsubj").deprel = "nsbj";
  trees[9].words.find(({ upos }) => upos === "VERB").upos = "Verb";
  for (const [index, word] of trees.flatMap(({ words }) => words).entries()) word.xpos = `t${index % 1200}`;
  const { notices } = await trained({ train: trees });
  expect(notices).toMatch(/sentence slip, word \d+: DEPREL "nsbj" looks like a typing error for nsubj/);
  expect(notices).toContain('UPOS "Verb" looks like a typing error for VERB');
  expect(notices).toContain("XPOS has 1,200 distinct values");
});
