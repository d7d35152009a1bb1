import { describe, expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import {
  ancestorsOf,
  childrenOf,
  clauses,
  nounPhrases,
  pathBetween,
  spanOf,
  subtreeOf,
} from "../../src/entries/index.ts";
import { english } from "../english.ts";
import { forms, tree } from "../search/tree.ts";

describe("walks", () => {
  const sentence = tree(
    "A/DET/2/det parcel/NOUN/3/nsubj came/VERB/0/root today/ADV/3/advmod from/ADP/6/case Oslo/PROPN/2/nmod",
  );

  test("go down, up and across", () => {
    expect(forms(childrenOf(sentence, 3))).toBe("parcel today");
    expect(forms(childrenOf(sentence, 0))).toBe("came");
    expect(forms(ancestorsOf(sentence, sentence.words[4]))).toBe("Oslo parcel came");
    expect(forms(subtreeOf(sentence, 2))).toBe("A parcel from Oslo");
    expect(forms(pathBetween(sentence, 5, 4))).toBe("from Oslo parcel came today");
    expect(forms(pathBetween(sentence, 3, 6))).toBe("came parcel Oslo");
    expect(spanOf(sentence, 2).text).toBe("A parcel came today from Oslo");
  });

  test("a span slices the caller's text, and spells contractions as they stand", () => {
    const text = "😀  Ann's boat, sadly, won't float.";
    const [own] = english.segment(text).sentences.slice(-1);
    const from = (form) => own.words.findIndex((word) => word.form === form);
    for (const [first, last, expected] of [
      ["Ann", "boat", "Ann's boat"],
      ["boat", "wo", "boat, sadly, wo"],
      ["n't", ".", "n't float."],
    ]) {
      const span = spanOf(own, own.words.slice(from(first), from(last) + 1));
      expect([span.text, text.slice(span.start, span.end)]).toEqual([expected, expected]);
    }
  });

  test("name a cycle or a missing word, and do not hang", () => {
    expect(() => ancestorsOf(tree("a/X/2/dep b/X/1/dep c/X/0/root"), 1)).toThrow(/cycle/);
    expect(() => childrenOf(sentence, 9)).toThrow(/no word 9/);
    expect(pathBetween(sentenceOf(["a", "b"]), 1, 2)).toBeNull();
  });
});

test("noun phrases take modifiers, but no preposition, copula or conjunct", () => {
  const sentence = tree(
    "She/PRON/8/nsubj is/AUX/8/cop my/PRON/4/nmod:poss aunt/NOUN/8/nmod:poss 's/PART/4/case very/ADV/7/advmod old/ADJ/8/amod " +
      "friend/NOUN/0/root from/ADP/11/case New/PROPN/11/compound York/PROPN/8/nmod and/CCONJ/13/cc Oslo/PROPN/11/conj",
  );
  expect(nounPhrases(sentence).map(({ head, text }) => `${head.form}: ${text}`)).toEqual([
    "She: She",
    "friend: my aunt 's very old friend",
    "York: New York",
    "Oslo: Oslo",
  ]);
});

test.each([
  ["a ditransitive", "Al/PROPN/2/nsubj gave/VERB/0/root Bo/PROPN/2/iobj tea/NOUN/2/obj", ["Al > gave > Bo tea"]],
  [
    "a copula with conjuncts",
    "It/PRON/3/nsubj is/AUX/3/cop big/ADJ/0/root and/CCONJ/5/cc red/ADJ/3/conj",
    ["It > is big", "It > is red"],
  ],
  [
    "coordinated passives",
    "It/PRON/3/nsubj:pass was/AUX/3/aux:pass cut/VERB/0/root and/CCONJ/5/cc sold/VERB/3/conj by/ADP/7/case Al/PROPN/3/obl:agent",
    ["It < cut by Al", "It < sold by Al"],
  ],
  [
    "shared subjects and objects",
    "Al/PROPN/4/nsubj and/CCONJ/3/cc Bo/PROPN/1/conj buy/VERB/0/root and/CCONJ/6/cc eat/VERB/4/conj figs/NOUN/4/obj",
    ["Al Bo > buy > figs", "Al Bo > eat > figs"],
  ],
  [
    "an object that is not shared",
    "Al/PROPN/2/nsubj ate/VERB/0/root figs/NOUN/2/obj and/CCONJ/5/cc left/VERB/2/conj",
    ["Al > ate > figs", "Al > left"],
  ],
  [
    "a relative subject",
    "men/NOUN/0/root who/PRON/3/nsubj/PronType=Rel row/VERB/1/acl:relcl and/CCONJ/5/cc sing/VERB/3/conj",
    ["men > row", "men > sing"],
  ],
  [
    "a relative object",
    "figs/NOUN/0/root that/PRON/4/obj/PronType=Rel Al/PROPN/4/nsubj ate/VERB/1/acl:relcl",
    ["Al > ate > figs"],
  ],
  [
    "a relative with no pronoun",
    "figs/NOUN/0/root Al/PROPN/3/nsubj wants/VERB/1/acl:relcl to/PART/5/mark eat/VERB/3/xcomp",
    ["Al > wants", "Al > eat > figs"],
  ],
  [
    "a relative object that is shared",
    "figs/NOUN/0/root Al/PROPN/3/nsubj buys/VERB/1/acl:relcl and/CCONJ/5/cc eats/VERB/3/conj",
    ["Al > buys > figs", "Al > eats > figs"],
  ],
  ["a relative without features", "figs/NOUN/0/root that/PRON/3/nsubj fell/VERB/1/acl:relcl", ["figs > fell"]],
  [
    "an active conjunct of a passive",
    "Al/PROPN/3/nsubj:pass was/AUX/3/aux:pass held/VERB/0/root and/CCONJ/5/cc crying/VERB/3/conj/Tense=Pres",
    ["Al < held", "Al > crying"],
  ],
  ["a stranded preposition", "men/NOUN/0/root Al/PROPN/3/nsubj spoke/VERB/1/acl:relcl to/ADP/3/obl", ["Al > spoke"]],
  ["a participle", "figs/NOUN/0/root sold/VERB/1/acl/Voice=Pass here/ADV/2/advmod", ["figs < sold"]],
  [
    "object control",
    "Al/PROPN/2/nsubj told/VERB/0/root Bo/PROPN/2/iobj to/PART/5/mark go/VERB/2/xcomp",
    ["Al > told > Bo", "Bo > go"],
  ],
  [
    "a clause as predicate",
    "snag/NOUN/4/nsubj:outer is/AUX/4/cop Al/PROPN/4/nsubj left/VERB/0/root",
    ["snag > is left", "Al > left"],
  ],
  ["version 1 labels", "It/PRON/3/nsubjpass was/AUX/3/auxpass given/VERB/0/root tea/NOUN/3/dobj", ["It < given > tea"]],
  ["no verb", "Nice/ADJ/2/amod figs/NOUN/0/root", []],
])("clauses: %s", (_name, text, expected) => {
  const described = clauses(tree(text)).map(({ predicate, copula, isPassive, subjects, objects, agents }) =>
    [
      forms(subjects),
      isPassive ? "<" : ">",
      copula?.form,
      predicate.form,
      objects.length > 0 && `> ${forms(objects)}`,
      agents.length > 0 && `by ${forms(agents)}`,
    ]
      .filter(Boolean)
      .join(" "),
  );
  expect(described).toEqual(expected);
});
