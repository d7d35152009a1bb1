import { describe, expect, test } from "vitest";
import { loadParser, parseConllu } from "../../src/entries/index.ts";
import { rootward } from "../cli/run.ts";
import { english } from "../english.ts";
import { TINY_CONVOLUTIONAL } from "../toy-treebank.ts";
import { toyModel } from "./toy-model.ts";

const WORDS = ["the", "gull", "sees", "ferry"];
const sum = (trees) => trees.reduce((total, { probability }) => total + probability, 0);

const MODELS = {
  compact: {},
  "joint labels": { set: { "labels.joint": true } },
  "a separate pruner": { order: 2, loss: "hinge", set: { "pruner.maxHeads": 2 } },
  convolutional: { preset: "convolutional" },
};

describe.each(Object.keys(MODELS))("%s", (name) => {
  test("all trees have a probability of 1 in all, with or without kept cells, and the parse is unchanged", async () => {
    const base = name === "convolutional" ? TINY_CONVOLUTIONAL : undefined;
    const options = MODELS[name];
    const set = { ...options.set, "segmenter.enabled": false };
    const parser = await loadParser(await toyModel({ ...options, maxBatches: 5, set }, base));
    const [free] = parser.annotate([WORDS], { alternatives: 100 });
    expect(free.words).toEqual(parser.annotate([WORDS])[0].words);
    expect(free.alternatives).toHaveLength(4 ** 3);
    expect(sum(free.alternatives)).toBeCloseTo(1, 6);

    for (const word of free.words) Object.assign(word, { head: null, deprel: null });
    Object.assign(free.words[0], { head: 4, deprel: "amod" });
    const [kept] = parser.annotate([free], { alternatives: 100, keep: ["head", "deprel"] });
    expect(kept.alternatives).toHaveLength(16);
    expect(sum(kept.alternatives)).toBeCloseTo(1, 6);
    for (const { heads, deprels } of kept.alternatives) {
      expect([heads[0], deprels[0]]).toEqual([4, "amod"]);
      expect(deprels.indexOf("root")).toBe(heads.indexOf(0));
    }
  });
});

test("an ambiguous phrase has both readings, each with its own label", () => {
  const [{ alternatives }] = english.parse("I saw the man with the telescope.", { alternatives: 2 }).sentences;
  expect(alternatives.map(({ heads, deprels }) => `${heads[6]} ${deprels[6]}`).sort()).toEqual(["2 obl", "4 nmod"]);
});

test("the command writes them as comments and as JSON, and a later parse removes them", async () => {
  const { stdout } = await rootward(["parse", "--alternatives", "3"], "It rains.");
  expect(stdout).toMatch(/^# parse_alternative_1 = [\d.]+ 2:\w+ 0:root 2:punct\n.*_2 = .*\n.*_3 = .*\n1\t/m);
  expect(english.annotate(parseConllu(stdout))[0].comments.join()).not.toContain("alternative");
  expect(
    JSON.parse((await rootward(["parse", "--alternatives", "3", "--to", "jsonl"], "It rains.")).stdout).alternatives,
  ).toHaveLength(3);
});

test("a drawing shows each of them", async () => {
  const { stdout } = await rootward(
    ["parse", "--alternatives", "2", "--to", "tree"],
    "I saw the man with the telescope.",
  );
  expect(stdout.match(/\(tree \d, probability 0\.\d+\)/g)).toHaveLength(2);
  expect(stdout.match(/\b(?:obl|nmod)\b/g).sort()).toEqual(["nmod", "obl"]);
});

test.each([{ alternatives: 0 }, { alternatives: 1001 }, { alternatives: 2, projective: true }])(
  "%j is refused",
  (options) => {
    expect(() => english.parse("It rains.", options)).toThrow(/alternatives/);
  },
);

test("a format that cannot hold them gets a warning", async () => {
  expect((await rootward(["parse", "--alternatives", "2", "--to", "tsv"], "It rains.")).stderr).toContain(
    "no place for --alternatives",
  );
});
