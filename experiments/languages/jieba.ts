// Chinese's lexicon, for `train --lexicon`, from the dictionary of the word segmenter jieba.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/**
 * These are jieba's parts of speech, by their first two letters or by the first alone. The treebank keeps idioms (i) whole
 * and cuts set phrases (l), so each has a tag by which the tokenizer can tell it.
 */
const TAGS: Record<string, string> = {
  ...Object.fromEntries(["nr", "ns", "nt", "nz", "j"].map((tag) => [tag, "PROPN"])),
  ...Object.fromEntries(["n", "vn", "t", "s", "q"].map((tag) => [tag, "NOUN"])),
  ...{ v: "VERB", a: "ADJ", b: "ADJ", z: "ADJ", d: "ADV", f: "ADP", p: "ADP", m: "NUM", r: "PRON", c: "CCONJ" },
  ...{ u: "PART", y: "PART", e: "INTJ", o: "INTJ", i: "X", l: "SYM" },
};
/** Rarer words take much room, and longer ones are phrases. */
const [MIN_COUNT, WORD] = [20, /^\p{sc=Han}{1,4}$/u];

/** Each line of `file` has a word in simplified characters, its count and its tag. OpenCC adds the traditional spelling. */
export function fromJieba(file: string): string {
  const entries = readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line) => {
      const [word, count, own = ""] = line.split(" ");
      const tag = own !== "zg" && (TAGS[own.slice(0, 2)] ?? TAGS[own[0]]);
      return tag && Number(count) >= MIN_COUNT && WORD.test(word) ? `${word}\t${tag}\t${word}\n` : [];
    });
  const options = { input: entries.join(""), encoding: "utf8", maxBuffer: Infinity } as const;
  const traditional = execFileSync("opencc", ["-c", "s2tw.json"], options).split(/^/m);
  return [...new Set(entries.concat(traditional))].join("");
}
