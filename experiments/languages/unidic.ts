// Japanese's lexicon, for `train --lexicon`. UniDic has the same short units as the treebank.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** UniDic's parts of speech, by their first two levels or by the first alone. */
const TAGS: Record<string, string> = {
  "名詞,固有名詞": "PROPN",
  "名詞,数詞": "NUM",
  名詞: "NOUN",
  動詞: "VERB",
  形容詞: "ADJ",
  形状詞: "ADJ",
  副詞: "ADV",
  助動詞: "AUX",
  "助詞,終助詞": "PART",
  "助詞,接続助詞": "SCONJ",
  助詞: "ADP",
  代名詞: "PRON",
  感動詞: "INTJ",
  連体詞: "DET",
  接続詞: "CCONJ",
  接頭辞: "NOUN",
  接尾辞: "PART",
};
/** The classical conjugations, and the contracted and dialectal forms, take much room and are seldom met. */
const [CLASSICAL, RARE_FORM] = [/^文語/, /融合|省略|ウ音便/];
/** A volitional that is clipped, as 積もっ is from 積もう, looks like a common form of another verb. */
const isClipped = (form: string, inflection: string): boolean => inflection === "意志推量形" && form.endsWith("っ");

/** `folder` has UniDic as MeCab compiles it: a header, a trie, a table, and then a line of cells for each entry. */
export function fromUniDic(folder: string): string {
  const file = readFileSync(join(folder, "sys.dic"));
  const lines = file.subarray(file.length - file.readUInt32LE(32)).toString();
  const entries = lines.split("\0").flatMap((line) => {
    const [main, sub, , , conjugation, inflection, , , form, , lemma] = line.split(",");
    const tag = TAGS[`${main},${sub}`] ?? TAGS[main];
    return tag && lemma && !CLASSICAL.test(conjugation) && !RARE_FORM.test(inflection) && !isClipped(form, inflection)
      ? `${form}\t${tag}\t${lemma}\n`
      : [];
  });
  return [...new Set(entries)].join("");
}
