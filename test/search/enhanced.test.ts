// The expected graphs follow the examples of UD's guidelines on enhanced dependencies.
import { expect, test } from "vitest";
import { clauses, enhance, phraseOf } from "../../src/entries/index.ts";
import { forms, tree } from "./tree.ts";

const PREDICATE_RELATIVE =
  "Bo/PROPN/3/nsubj is/AUX/3/cop mayor/NOUN/0/root which/PRON/3/acl:relcl/PronType=Rel Al/PROPN/4/nsubj was/AUX/4/cop";

/** A construction, its tree, and the DEPS of some of its words. */
test.each<[string, string, Record<string, string>]>([
  [
    "two prepositions",
    "ran/VERB/0/root from/ADP/4/case behind/ADP/4/case sheds/NOUN/1/obl",
    { sheds: "1:obl:from_behind" },
  ],
  [
    "a participle before a preposition",
    "chose/VERB/0/root based/VERB/4/case on/ADP/4/case price/NOUN/1/obl",
    { price: "1:obl:on" },
  ],
  ["a participle alone", "left/VERB/0/root following/VERB/3/case tea/NOUN/1/obl", { tea: "1:obl:following" }],
  ["two markers", "kwam/VERB/0/root om/ADP/4/mark te/ADP/4/mark eten/VERB/1/advcl", { eten: "1:advcl:om_te" }],
  [
    "a marker before a predicate's preposition",
    "met/VERB/0/root while/SCONJ/4/mark at/ADP/4/case sea/NOUN/1/advcl",
    { sea: "1:advcl:while" },
  ],
  [
    "a preposition and a possessive ending",
    "ate/VERB/0/root at/ADP/3/case Al/PROPN/1/obl 's/PART/3/case",
    { Al: "1:obl:at" },
  ],
  [
    "a subtype and a case",
    "спал/VERB/0/root до/ADP/3/case утра/NOUN/1/obl:tmod/Case=Gen",
    { утра: "1:obl:tmod:до:gen" },
  ],
  ["a case alone", "Ende/NOUN/0/root/Case=Nom Liedes/NOUN/1/nmod/Case=Gen", { Liedes: "1:nmod:gen" }],
  ["a case that only pronouns have", "sat/VERB/0/root by/ADP/3/case her/PRON/1/obl/Case=Acc", { her: "1:obl:by" }],
  ["an agent", "sold/VERB/0/root by/ADP/3/case Al/PROPN/1/obl:agent", { Al: "1:obl:agent" }],
  [
    "control of passives",
    "Al/PROPN/2/nsubj hopes/VERB/0/root be/AUX/4/aux:pass paid/VERB/2/xcomp and/CCONJ/6/cc fed/VERB/4/conj",
    { Al: "2:nsubj|4:nsubj:pass:xsubj|6:nsubj:pass:xsubj" },
  ],
  [
    "a shared auxiliary",
    "Al/PROPN/3/nsubj can/AUX/3/aux row/VERB/0/root/VerbForm=Inf or/CCONJ/5/cc swim/VERB/3/conj/VerbForm=Inf",
    { can: "3:aux|5:aux" },
  ],
  [
    "an auxiliary that is not shared",
    "Al/PROPN/3/nsubj can/AUX/3/aux row/VERB/0/root/VerbForm=Inf but/CCONJ/5/cc swims/VERB/3/conj/VerbForm=Fin",
    { can: "3:aux" },
  ],
  [
    "a shared complement",
    "hope/VERB/0/root and/CCONJ/3/cc pray/VERB/1/conj it/PRON/5/nsubj ends/VERB/1/ccomp",
    { ends: "1:ccomp|3:ccomp" },
  ],
  ["a relative pronoun as predicate", PREDICATE_RELATIVE, { which: "3:acl:relcl|3:ref", Al: "3:nsubj" }],
  [
    "a relative determiner",
    "muž/NOUN/0/root jehož/DET/3/det/PronType=Rel pes/NOUN/4/nsubj štěká/VERB/1/acl:relcl",
    { muž: "0:root|3:nmod", jehož: "1:ref" },
  ],
  [
    "a relative adverb without features",
    "huis/NOUN/0/root waarin/ADV/4/advmod ik/PRON/4/nsubj/PronType=Prs woon/VERB/1/acl:relcl",
    { huis: "0:root|4:obl", waarin: "1:ref" },
  ],
  [
    "a relative pronoun without features, where other words have them",
    "la/DET/2/det/PronType=Art donna/NOUN/0/root che/PRON/4/nsubj scrive/VERB/2/acl:relcl",
    { donna: "0:root|4:nsubj", che: "2:ref" },
  ],
  [
    "an expletive that opens a relative clause",
    "all/PRON/0/root there/PRON/3/expl is/VERB/1/acl:relcl",
    { all: "0:root|3:nsubj", there: "3:expl" },
  ],
])("the enhanced graph of %s", (_name, text, expected) => {
  const deps = Object.fromEntries(enhance(tree(text)).words.map((word) => [word.form, word.deps]));
  expect(deps).toMatchObject(expected);
});

test("a fixed marker is named by its forms, and a single one by its lemma", () => {
  const sentence = tree(
    "tea/NOUN/0/root As/ADP/5/case opposed/ADJ/2/fixed to/ADP/2/fixed ale/NOUN/1/nmod w/ADP/7/case ice/NOUN/5/nmod",
  );
  [sentence.words[2].lemma, sentence.words[5].lemma] = ["oppose", "with"];
  const { words } = enhance(sentence);
  expect([words[4].deps, words[6].deps]).toEqual(["1:nmod:as_opposed_to", "5:nmod:with"]);
});

test("a clause keeps its subject where the graph gives it to the noun", () => {
  expect(clauses(tree(PREDICATE_RELATIVE)).map(({ subjects }) => forms(subjects))).toEqual(["Bo", "Al"]);
});

test("a shared oblique has its preposition in both clauses", () => {
  const sentence = tree("live/VERB/0/root and/CCONJ/3/cc work/VERB/1/conj in/ADP/5/case Oslo/PROPN/1/obl");
  expect(clauses(sentence).map(({ obliques }) => forms(obliques[0].markers))).toEqual(["in", "in"]);
});

test.each([
  ["Bank/PROPN/4/nmod:poss of/ADP/4/case Japan/PROPN/1/nmod unit/NOUN/0/root", "Bank of Japan unit"],
  ["Al/PROPN/4/nmod:poss and/CCONJ/4/cc Bo/PROPN/1/conj boat/NOUN/0/root", "Al and Bo boat"],
  ["just/ADV/3/advmod after/ADP/3/case dawn/NOUN/0/root", "just after dawn"],
  ["out/ADP/4/case of/ADP/1/fixed the/DET/4/det bay/NOUN/0/root", "the bay"],
])("a phrase loses only the links at its edges: %s", (text, expected) => {
  const sentence = tree(text);
  expect(phraseOf(sentence, sentence.words.length).text).toBe(expected);
});
