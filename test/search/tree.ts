import { sentenceOf } from "../../src/document/sentence.ts";
import { parseFeats } from "../../src/formats/feats.ts";

/** From words written as form/UPOS/head/deprel, with /FEATS where it matters. */
export function tree(text) {
  const cells = text.split(" ").map((word) => word.split("/"));
  const sentence = sentenceOf(cells.map(([form]) => form));
  for (const [i, [, upos, head, deprel, feats = "_"]] of cells.entries()) {
    Object.assign(sentence.words[i], { upos, head: Number(head), deprel, feats: parseFeats(feats) });
  }
  return sentence;
}

export const forms = (words) => words.map(({ form }) => form).join(" ");
