import { expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { compilePattern } from "../../src/entries/search.ts";
import { forms, tree } from "./tree.ts";

const sentence = tree(
  "Her/PRON/2/nmod:poss aunt/NOUN/3/nsubj bought/VERB/0/root/Tense=Past and/CCONJ/5/cc ate/VERB/3/conj/Tense=Past figs/NOUN/3/obj ./PUNCT/3/punct",
);
const found = (pattern, options?) =>
  compilePattern(pattern)
    .matches(sentence, options)
    .map(({ matched }) => forms(matched));

test.each([
  ["{} >nmod:poss {}", ["Her aunt"]],
  ["{} >nmod {}", []],
  ["{word:aunt} >% {}", ["Her aunt"]],
  ["{word:ate} ?[>obj {} | >cc {}]", ["and ate"]],
  ["{Tense:Past;deprel:conj}", ["ate"]],
  ["{FORM:/(?i)her/}", ["Her"]],
  ["{form:/AUNT/i}", ["aunt"]],
  ["{form:/aun/}", []],
  ["{form:,;upos:PUNCT}", []],
  ['{form:"figs"} . {word:.}', ["figs ."]],
  ["{word:/\\.|\\-/}", ["."]],
  ["{upos:NOUN}=n :: uniq", ["aunt"]],
  ["{$} ?> {}", ["aunt bought"]],
  ["{$} >=edge {} >=edge {upos:NOUN}", ["aunt bought", "bought figs"]],
])("%s", (pattern, expected) => expect(found(pattern)).toEqual(expected));

test("a match names its words and relations", () => {
  const pattern = compilePattern("{}=verb >~role {word:figs}=object ?>iobj {}=recipient");
  expect([pattern.wordNames, pattern.relationNames]).toEqual([["verb", "object", "recipient"], ["role"]]);
  const [, , bought, , , figs] = sentence.words;
  expect(pattern.matches(sentence)).toEqual([
    { word: bought, words: { verb: bought, object: figs }, relations: { role: "obj" }, matched: [bought, figs] },
  ]);
});

test("the enhanced graph is the sentence's own, or else derived", () => {
  expect(found("{} >nsubj {} >obj {}", { enhanced: true })).toEqual(["aunt bought figs", "aunt ate figs"]);
  const own = tree("a/X/0/root b/X/1/dep c/X/1/orphan");
  [own.words[0].deps, own.words[1].deps, own.words[2].deps] = ["0:root|2:back", "1:dep|1:other", "2.1:obj"];
  const below = compilePattern("{word:b} >> {}").matches(own, { enhanced: true });
  expect(below.map(({ matched }) => forms(matched))).toEqual(["a b", "b c"]);
});

test.each([
  ["{word=dog}", 5, /a colon/],
  ["{lema:dog}", 1, /Did you mean "lemma"/],
  ["{lemma:see,upos:VERB}", 10, /";" between/],
  ["{} >obj", 7, /word in braces/],
  ["({} > {}", 8, /closing "\)"/],
  ["{word:/(/}", 6, /regular expression is wrong/],
  ["{word:/(a+)+b/}", 6, /Leave out the outer/],
  ["{} !> {}=a", 9, /Leave out the name/],
  ["{} .obj {}", 4, /deprel:obj/],
  ["{} 2> {}", 3, /take a depth/],
  ["{} :: uniq a", 11, /Nothing has this name/],
  ["{}=a >~a {}", 7, /already the name/],
  ["", 0, /word in braces/],
])("%j is refused with a caret and a remedy", (pattern, at, remedy) => {
  expect(() => compilePattern(pattern)).toThrow(`  ${pattern}\n  ${" ".repeat(at)}^\n`);
  expect(() => compilePattern(pattern)).toThrow(remedy);
});

test("a search that explodes stops at a limit", () => {
  const long = sentenceOf(Array(200).fill("a"));
  expect(() => compilePattern("{} .. {} .. {} .. {} .. {word:b}").matches(long)).toThrow(/5,000,000 steps/);
  expect(() => compilePattern("{} .. {} .. {} .. {}").matches(long)).toThrow(/100,000 results/);
  expect(() => compilePattern("(".repeat(100_000))).toThrow(/300 brackets/);
});

test.each([
  ["{word:__}", "it __"],
  ["{lemma:__}", ""],
  ["{PronType:__}", "it"],
  ["{morphofeatures:{PronType!:__}}", "__"],
  ["{feats:{__:Prs}}", "it"],
  ['{word:"__"}', "__"],
])("__ stands for anything that is there: %s", (pattern, expected) => {
  const matches = compilePattern(pattern).matches(tree("it/PRON/0/root/PronType=Prs __/SYM/1/dep"));
  expect(forms(matches.map(({ word }) => word))).toBe(expected);
});
