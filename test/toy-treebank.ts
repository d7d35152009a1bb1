// A seeded treebank from a tiny grammar, and settings with which a model learns it in about a second.
import { sentenceOf } from "../src/document/sentence.ts";
import { formatConllu, parseConllu } from "../src/formats/conllu.ts";
import { Random } from "../src/nn/random.ts";

const NOUNS = ["ferry", "harbour", "gull", "café", "__proto__", "constructor", "New York"];
const ADJECTIVES = ["old", "grey", "slow"];
const VERBS = ["passes", "follows", "sees"];

function toySentence(random) {
  const pick = (items) => items[Math.floor(random.uniform() * items.length)];
  const words = [];
  const word = (form, upos, deprel, feats = {}) => {
    words.push({ form, upos, deprel, feats });
    return words.at(-1);
  };
  function phrase(deprel, preposition) {
    const before = preposition ? [word(preposition, "ADP", "case")] : [];
    before.push(word("the", "DET", "det", { Definite: "Def", PronType: "Art" }));
    while (random.uniform() < 0.35) before.push(word(pick(ADJECTIVES), "ADJ", "amod"));
    const plural = random.uniform() < 0.4;
    const noun = word(pick(NOUNS) + (plural ? "s" : ""), "NOUN", deprel, { Number: plural ? "Plur" : "Sing" });
    for (const dependent of before) dependent.parent = noun;
    if (random.uniform() < 0.25) phrase("nmod:poss", "of").parent = noun;
    return noun;
  }
  const subject = phrase("nsubj");
  const verb = word(pick(VERBS), "VERB", "root");
  const others = [subject, phrase("obj"), random.uniform() < 0.4 && phrase("obl", "at"), word(".", "PUNCT", "punct")];
  for (const dependent of others.filter(Boolean)) dependent.parent = verb;

  const sentence = sentenceOf(words.map(({ form }) => form));
  for (const [i, { parent, ...cells }] of words.entries()) {
    Object.assign(sentence.words[i], cells, { head: words.indexOf(parent) + 1 });
  }
  return sentence;
}

export function toyTreebank(count, seed = 1) {
  const random = new Random("toy", seed);
  return Array.from({ length: count }, () => toySentence(random));
}

export const toyConllu = (count, seed) => toyTreebank(count, seed).map(formatConllu).join("");

/** Each sentence is a list of rows, with spaces between their first eight cells. */
export const treebank = (...sentences) =>
  parseConllu(sentences.map((rows) => rows.map((row) => `${row.replaceAll(" ", "\t")}\t_\t_\n`).join("")).join("\n"));
export const oneWordEach = (upos, pairs) => treebank(...pairs.map((pair) => [`1 ${pair} ${upos} _ _ 0 root`]));

export const TINY = {
  "words.size": 12,
  "vectors.size": 8,
  "characters.embeddingSize": 8,
  "characters.hiddenSize": 16,
  "characters.size": 12,
  "encoder.size": 24,
  "encoder.sharedLayers": 1,
  "encoder.taggerLayers": 0,
  "encoder.parserLayers": 0,
  "arcs.size": 24,
  "labels.size": 12,
  "parts.size": 12,
  // Under a model that has hardly been trained, a full search of the second order takes half a second a sentence.
  "ad3.maxIterations": 15,
  "ad3.maxBranches": 1,
  "batch.words": 150,
  "optimizer.rate": 0.01,
  "encoder.recurrentDropout": 0,
  "characters.dropout": 0.1,
  dropout: 0.1,
  warmupBatches: 5,
  evaluateEvery: 50,
  "segmenter.size": 8,
  "segmenter.layers": 1,
};

/** Adds layers of every kind to TINY's one, for the tests in which they matter. Each layer costs as much again. */
export const DEEP = { "encoder.taggerLayers": 1, "encoder.parserLayers": 1 };

export const TINY_CONVOLUTIONAL = {
  "words.size": 8,
  arcs: { filters: 24, hiddenSize: 32 },
  labels: { filters: 24, hiddenSize: 24 },
  tagger: { wordSize: 8, hiddenSize: 16 },
  "segmenter.size": 8,
  "segmenter.layers": 1,
  "batch.words": 150,
};

/** The segmenter takes most of the time of a short run, and only raw text needs one. */
export const NO_SEGMENTER = { "segmenter.enabled": false };
