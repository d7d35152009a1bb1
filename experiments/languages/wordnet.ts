// English's lexicon, for `train --lexicon`: WordNet's irregular forms and some of its lemmas, and clitics as people type
// them without an apostrophe.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** EWT marks clitics without an apostrophe as typos, so their lemmas are not learnt from that treebank. */
const BARE_CLITICS = [
  "nt PART not",
  "s PART 's",
  ...["s", "m", "r", "re"].map((form) => `${form} AUX be`),
  "ve AUX have",
  "ll AUX will",
  "d AUX would",
];

/** How WordNet numbers each part of speech. */
const SENSE_TYPES = { NOUN: "1", VERB: "2", ADJ: "35", ADV: "4" };

/** `wordnet` is the folder of WordNet's database files. Of a form's lemmas, the commonest in its corpus is kept. */
export function fromWordNet(wordnet: string): string {
  const linesOf = (file: string): string[] => readFileSync(join(wordnet, file), "utf8").trim().split("\n");
  const uses = new Map<string, number>();
  // A line such as "leaf%1:20:00:: 1 20" has a lemma, its type of sense, the sense's number and its count.
  for (const line of linesOf("cntlist.rev")) {
    const key = line.slice(0, line.indexOf("%") + 2);
    uses.set(key, (uses.get(key) ?? 0) + Number(line.split(" ")[2]));
  }
  const irregular = Object.entries(SENSE_TYPES).flatMap(([upos, types]) => {
    const usesOf = (lemma: string): number =>
      Math.max(...Array.from(types, (type) => uses.get(`${lemma}%${type}`) ?? 0));
    return linesOf(`${upos.toLowerCase()}.exc`)
      .filter((line) => /^[a-z -]+$/.test(line))
      .map((line) => {
        const [form, ...lemmas] = line.trim().split(" ");
        return `${form} ${upos} ${lemmas.sort((a, b) => usesOf(b) - usesOf(a))[0]}`;
      });
  });
  // A word that is its own lemma tells "timed" from a form of "tim", and "brownies" from one of "browny".
  const headwords = Object.entries({ VERB: /^[a-z]+(?= )/, NOUN: /^[a-z]{2,}(?:ie|che|oe|use)(?= )/ }).flatMap(
    ([upos, wanted]) =>
      linesOf(`index.${upos.toLowerCase()}`).flatMap(
        (line) => wanted.exec(line)?.map((word) => `${word} ${upos} ${word}`) ?? [],
      ),
  );
  return [...irregular, ...headwords, ...BARE_CLITICS].map((entry) => `${entry.replaceAll(" ", "\t")}\n`).join("");
}
