import { describe, expect, test } from "vitest";
import { chuLiuEdmonds } from "../../src/decode/chu-liu-edmonds.ts";
import { parseConllu } from "../../src/entries/index.ts";
import { searchWithin } from "../../src/models/constraints/search.ts";
import { Random } from "../../src/nn/random.ts";
import { createChecker, RULES, whatRulesSee } from "../../src/trees/ud-rules.ts";
import { allTrees } from "../decode/enumerate.ts";
import { english } from "../english.ts";

const LISTS = {
  auxiliaries: [
    "be",
    "have",
    "do",
    "will",
    "would",
    "can",
    "could",
    "may",
    "might",
    "must",
    "shall",
    "should",
    "get",
    "need",
    "ought",
    "dare",
  ],
  copulas: ["be"],
};
const breachesOf = createChecker(RULES, LISTS);

function* product(choices, length) {
  if (length === 0) yield [];
  else for (const rest of product(choices, length - 1)) for (const choice of choices) yield [...rest, choice];
}

test("the search finds the best analysis that obeys the rules, as enumeration does", () => {
  const [labels, tags, words, size] = [["obj", "conj", "det", "dep"], ["NOUN", "DET"], 3, 4];
  let mended = 0;
  for (let seed = 0; seed < 150; seed++) {
    const random = new Random(seed);
    const scores = (count) => Array.from({ length: count }, () => 2 * random.normal());
    const regrets = (items) => {
      const own = scores(items.length);
      return items
        .map((item, at) => ({ item, regret: Math.max(...own) - own[at] }))
        .sort((a, b) => a.regret - b.regret);
    };
    const values = Float64Array.from(scores(size * size));
    const ofArcs = Array.from(values, () => regrets(labels));
    const ofWords = Array.from({ length: size }, () => regrets(tags));
    const treeScore = (own, heads) => heads.reduce((sum, head, word) => sum + own[(word + 1) * size + head], 0);
    const scoreOf = ({ heads, deprels, upos }) =>
      heads.reduce(
        (sum, head, word) => {
          const regretOf = (choices, wanted) => choices.find(({ item }) => item === wanted).regret;
          return (
            sum - regretOf(ofArcs[(word + 1) * size + head], deprels[word]) - regretOf(ofWords[word + 1], upos[word])
          );
        },
        treeScore(values, heads),
      );

    let best = -Infinity;
    for (const tree of allTrees({ size, values }))
      for (const deprels of product(labels, words))
        for (const upos of product(tags, words)) {
          const analysis = { heads: [...tree].slice(1), deprels, upos };
          if (scoreOf(analysis) > best && breachesOf(analysis).length === 0) best = scoreOf(analysis);
        }

    function decode(weights) {
      try {
        const heads = chuLiuEdmonds(weights);
        return { heads, score: treeScore(weights.values, [...heads].slice(1)) };
      } catch {
        return null;
      }
    }
    const heads = [...chuLiuEdmonds({ size, values })].slice(1);
    const first = {
      heads,
      deprels: heads.map((head, word) => ofArcs[(word + 1) * size + head][0].item),
      upos: heads.map((_, word) => ofWords[word + 1][0].item),
    };
    const found = searchWithin(
      first,
      {
        weights: { size, values },
        decode,
        maxDecodings: Infinity,
        bestLabel: (word, head, banned) =>
          ofArcs[word * size + head].find(({ item }) => !banned.includes(item)) ?? null,
        bestTags(word, banned) {
          const choice = ofWords[word].find(({ item }) => !banned.includes(whatRulesSee(item)));
          return choice ? { item: { upos: choice.item }, regret: choice.regret } : null;
        },
      },
      breachesOf,
    );
    expect(breachesOf(found)).toEqual([]);
    expect(scoreOf(found), `seed ${seed}`).toBeCloseTo(best, 6);
    if (scoreOf(first) > best + 1e-6) mended++;
  }
  expect(mended).toBeGreaterThan(75);
});

describe("the bundled model", () => {
  const random = new Random("jumbled");
  const words = "the of and , is was not to ( ) she boat gave old very it them if . had been slowly".split(" ");
  const jumbled = Array.from({ length: 120 }, () => random.shuffled(words).slice(0, 10));
  const cells = (sentence, name) => sentence.words.map((word) => word[name]);
  const brokenIn = (sentence) =>
    breachesOf({
      heads: cells(sentence, "head"),
      deprels: cells(sentence, "deprel"),
      upos: cells(sentence, "upos"),
      lemma: cells(sentence, "lemma"),
      feats: cells(sentence, "feats").map(
        (feats) =>
          Object.entries(feats)
            .map((pair) => pair.join("="))
            .join("|") || "_",
      ),
    }).filter(({ rule }) => rule !== "obl-modifies-predicate");

  test.each([
    {},
    { order: 2 },
    { order: 2, set: { pruner: { threshold: 1 } } },
    { projective: true },
    { set: { decoder: "expected" } },
  ])("obeys the rules on jumbled words, which it would not without them, with %j", (options) => {
    const broken = (rules) =>
      english
        .annotate(jumbled, { ...options, set: { ...options.set, rules } })
        .filter((own) => brokenIn(own).length > 0);
    expect(broken(false).length).toBeGreaterThan(20);
    expect(broken(true)).toEqual([]);
  });

  test("certifies only a tree that the rules left as it was, and gives a changed arc its own confidence", () => {
    const [free, bound] = [false, true].map((rules) =>
      english.annotate(jumbled, { order: 2, confidence: true, set: { rules } }),
    );
    const changed = bound.filter((own, index) => String(cells(own, "head")) !== String(cells(free[index], "head")));
    expect(changed.length).toBeGreaterThan(5);
    for (const [index, own] of bound.entries()) {
      expect(own.certified).toBe(free[index].certified && !changed.includes(own));
      for (const [at, word] of own.words.entries()) {
        const before = free[index].words[at];
        expect(word.confidence.head === before.confidence.head).toBe(word.head === before.head);
      }
    }
  });

  test("lets kept cells break a rule, and makes the other tags agree with a kept one", () => {
    const rows = ["1 Ann _ _ _ _ 3 nsubj", "2 Bob _ _ _ _ 3 nsubj", "3 saw _ NOUN _ _ 0 root", "4 . _ _ _ _ _ _"];
    const given = parseConllu(rows.map((row) => `${row.replaceAll(" ", "\t")}\t_\t_\n`).join(""));
    const [{ words }] = english.annotate(given, { keep: ["head", "deprel", "upos"] });
    expect(words.map(({ deprel }) => deprel)).toEqual(["nsubj", "nsubj", "root", "punct"]);
    expect(words[2]).toMatchObject({ lemma: "saw", xpos: "NN", feats: { Number: "Sing" } });
  });
});
