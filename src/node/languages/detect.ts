// The scores of the library ELD. This is an entry of its own, so that its tables load only when they are needed.
import { eld } from "eld/extrasmall";

/** Japanese that is mostly in kanji scores higher as Chinese, which has hiragana only in a quoted name. */
const HIRAGANA_SHARE = 0.05;
/** ELD's table has few n-grams of these scripts, so a text that is mostly in one gives its language at least this weight. */
const SCRIPT_WEIGHT = 60;
const LANGUAGE_OF_SCRIPT: [script: RegExp, code: string][] = [
  [/\p{sc=Hangul}/gu, "ko"],
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/gu, "ja"],
  [/\p{sc=Han}/gu, "zh"],
];
/** ELD reports a mean weight w of the text's n-grams as w / (w + 25). */
const ELD_SCALE = 25;

export const KNOWN_LANGUAGES: readonly string[] = Object.values(eld.info().Languages);

/** Gives each language the mean weight of the n-grams in the text's first 350 bytes, the likeliest language first. */
export function weighLanguages(text: string): Map<string, number> {
  const scores = Object.entries(eld.detect(text).getScores());
  const weights = new Map(scores.map(([code, score]) => [code, (ELD_SCALE * score) / (1 - score)]));
  const countOf = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  const [, code] = LANGUAGE_OF_SCRIPT.find(([script]) => 2 * countOf(script) > countOf(/\p{L}/gu)) ?? [];
  if (code) weights.set(code, Math.max(weights.get(code) ?? 0, SCRIPT_WEIGHT));
  if (countOf(/\p{sc=Hiragana}/gu) > HIRAGANA_SHARE * text.length) {
    weights.set("ja", Math.max(weights.get("ja") ?? 0, weights.get("zh") ?? 0));
    weights.delete("zh");
  }
  return new Map([...weights].sort(([, a], [, b]) => b - a));
}
