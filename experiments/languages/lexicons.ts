// The files for `train --lexicon`. English has WordNet's irregular forms and some of its lemmas, and clitics as people
// type them without an apostrophe. Some other languages have a model-written list of irregular verbs.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beside } from "./workshop.ts";

/** `seen` has the words of the plain text. */
export function lexiconFor(code: string, wordnet: string, seen: () => ReadonlySet<string>): string | null {
  if (code === "en") return fromWordNet(wordnet);
  const verbs = beside(`verbs/${code}.txt`);
  return existsSync(verbs) ? fromList(readFileSync(verbs, "utf8"), seen()) : null;
}

/** A form needs this many letters to be looked for after a prefix, since shorter ones end many words by chance. */
const MIN_PREFIXED_FORM = 4;

/** `pres{o,a}` stands for "preso" and "presa". */
function spelledOut(pattern: string): string[] {
  const [stem, endings = ""] = pattern.split(/[{}]/);
  return endings.split(",").map((ending) => stem + ending);
}

/**
 * Takes lines of `lemma: form form`. Any of these verbs may be tagged as an auxiliary. A word of the text that ends in
 * such a form has the lemma with the same prefix, if the text has that too. With `=` for the colon, it takes no prefix.
 * A line such as `-ar: aba ase` gives regular endings, for the words of the text whose infinitive is there too.
 * A word that is no verb has its UPOS before the colon.
 */
function fromList(verbs: string, seen: ReadonlySet<string>): string {
  const entries = Array.from(verbs.matchAll(/^(\p{L}+)([:=]) (.*)/gmu), ([, lemma, sign, forms]) =>
    forms.split(" ").flatMap((pattern) => spelledOut(pattern).map((form) => ({ form, lemma, sign }))),
  ).flat();
  const lines = entries.flatMap(({ form, lemma }) => [`${form}\tVERB\t${lemma}\n`, `${form}\tAUX\t${lemma}\n`]);
  for (const [, lemma, upos, forms] of verbs.matchAll(/^(\p{L}+) ([A-Z]+): (.*)/gmu))
    lines.push(...forms.split(" ").map((form) => `${form}\t${upos}\t${lemma}\n`));
  const lemmas = new Map<string, string>();
  for (const { form, lemma } of entries.filter(({ sign }) => sign === ":")) {
    // After a prefix, a Germanic participle may lose its "ge", and an infinitive may gain "zu".
    const bare = lemma.startsWith("ge") ? form : form.replace(/^ge(?=.{4,}(?:en|t|d)$)/, "");
    for (const ending of [form, bare, `zu${lemma}`]) if (ending !== lemma) lemmas.set(ending, lemma);
  }
  const listed = new Set(entries.map(({ form }) => form));
  for (const word of [...seen].filter((own) => own === own.toLowerCase() && !listed.has(own))) {
    const cuts = Array.from({ length: word.length - MIN_PREFIXED_FORM }, (_, before) => before + 1);
    const lemma = cuts
      .flatMap((cut) => (lemmas.has(word.slice(cut)) ? word.slice(0, cut) + lemmas.get(word.slice(cut)) : []))
      .find((own) => seen.has(own));
    if (lemma) lines.push(`${word}\tVERB\t${lemma}\n`);
  }
  for (const [, infinitive, patterns] of verbs.matchAll(/^-(\p{L}+): (.*)/gmu)) {
    const endings = patterns.split(" ").flatMap(spelledOut);
    for (const lemma of [...seen].filter((word) => /^\p{Ll}{5,}$/u.test(word) && word.endsWith(infinitive))) {
      const forms = endings.map((ending) => lemma.slice(0, -infinitive.length) + ending);
      for (const form of forms) if (seen.has(form) && !listed.has(form)) lines.push(`${form}\tVERB\t${lemma}\n`);
    }
  }
  return lines.join("");
}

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
function fromWordNet(wordnet: string): string {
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
