// The scores of the library ELD. This is an entry of its own, so that its tables load only when they are needed.
import { eld } from "eld/extrasmall";

/** Japanese that is mostly in kanji scores higher as Chinese, which has hiragana only in a quoted name. */
const HIRAGANA_SHARE = 0.05;
/** ELD reports a mean weight w of the text's n-grams as w / (w + 25). */
const ELD_SCALE = 25;

export const KNOWN_LANGUAGES: readonly string[] = Object.values(eld.info().Languages);

/** Gives each language the mean weight of the n-grams in the text's first 350 bytes, the likeliest language first. */
export function weighLanguages(text: string): Map<string, number> {
  const scores = Object.entries(eld.detect(text).getScores());
  const weights = new Map(scores.map(([code, score]) => [code, (ELD_SCALE * score) / (1 - score)]));
  if ((text.match(/\p{sc=Hiragana}/gu)?.length ?? 0) > HIRAGANA_SHARE * text.length) weights.delete("zh");
  return weights;
}
