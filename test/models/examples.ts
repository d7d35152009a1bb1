const FEATS = { DET: "_", NOUN: "Case=Nom|Number=Sing", VERB: "Number=Sing|Tense=Pres" };

/** Words as `form/UPOS/head/deprel`, with `_` or nothing for what is not known. */
export function example(text) {
  const words = text.split(" ").map((word) => word.split("/"));
  const column = (index) => words.map((cells) => ((cells[index] ?? "_") === "_" ? null : cells[index]));
  return {
    forms: column(0),
    upos: column(1),
    xpos: column(1).map((tag) => tag && (tag === "NOUN" ? "N" : "_")),
    feats: column(1).map((tag) => tag && FEATS[tag]),
    heads: column(2).map((head) => head && Number(head)),
    deprels: column(3),
    location: "made-up.conllu:1",
  };
}

/** Out of order by length, with repeated and rare words, a letter beyond the BMP, a lone word and crossing arcs. */
export const TREEBANK = [
  "A/DET/2/det cat/NOUN/3/nsubj sat/VERB/0/root",
  "go/VERB/0/root",
  "a/DET/3/det sat/VERB/0/root Cat/NOUN/2/nsubj a/DET/5/det 𝒳o/NOUN/2/obj",
  "cat/NOUN/3/obj go/VERB/3/nsubj eats/VERB/0/root",
].map(example);

export const PARTIAL_TREES = [
  "A/DET/2/det cat/_/_/_ sat/VERB/_/root",
  "a/_/3/_ sat/VERB/_/_ Cat/NOUN/_/nsubj a/DET/5/det 𝒳o",
  "cat/NOUN/3/_ go/VERB/3/nsubj eats/VERB/0/_",
].map(example);

export const VECTOR_WORDS = ["cat", "eats", "unused", "a"];
