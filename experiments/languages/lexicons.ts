// The files that each language gives to `train --lexicon`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifThere, modelWritten, readZipped, treesIn } from "./files.ts";
import { fromJieba } from "./jieba.ts";
import { fromKoreanTrees } from "./korean.ts";
import { fromUniDic } from "./unidic.ts";
import { fromWordNet } from "./wordnet.ts";

/** A Portuguese verb loses its last letter before a pronoun, as in comprá-lo and fazemo-nos. Its lexicon lacks such forms. */
const BOUND = {
  ar: "á",
  er: "ê",
  ir: "i",
  air: "aí",
  uir: "uí",
  or: "ô",
  ôr: "ô",
  mos: "mo",
  az: "á",
  ez: "ê",
  iz: "i",
};

function boundForms(listed: string): string {
  const entries = Object.entries(BOUND).flatMap(([ending, shortened]) =>
    Array.from(
      listed.matchAll(RegExp(`^(.+)${ending}(\tVERB\t.*)`, "gm")),
      ([, stem, rest]) => `${stem}${shortened}${rest}\n`,
    ),
  );
  return entries.join("");
}

/** Each of these makes a lexicon, from the folder of the data or from a path that the environment names. */
const DERIVED: Record<string, (data: string) => string> = {
  en: () => fromWordNet(process.env.WORDNET ?? "/usr/share/wordnet"),
  ja: () => fromUniDic(process.env.UNIDIC ?? "unidic_lite/dicdir"),
  ko: (data) =>
    fromKoreanTrees(
      [join(data, "languages/ko/train.conllu.gz"), ...modelWritten("trees", "ko.conllu")].flatMap(treesIn),
    ),
  pt: (data) => boundForms(readZipped(join(data, "lexicons/pt.tsv.gz"))),
  zh: () => fromJieba(process.env.JIEBA ?? "jieba/dict.txt"),
};

/** A file that is derived from others is written into `work`. */
export function lexiconsFor(code: string, data: string, work: string): string[] {
  const given = [...ifThere(join(data, "lexicons", `${code}.tsv.gz`)), ...modelWritten("lemmas", `${code}.tsv`)];
  if (!DERIVED[code]) return given;
  const derived = join(work, `${code}-lexicon.tsv`);
  writeFileSync(derived, DERIVED[code](data));
  return [...given, derived];
}
