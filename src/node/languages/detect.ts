// Which language a text is in. This is an entry of its own, so that the detector's tables load only when they are needed.
import { eld } from "eld/extrasmall";

/** The detector reads only a text's first 350 bytes or so, which may be a title or a quotation. */
const WINDOW = /.{1,200}(?:\s|$)|.{1,200}/gsu;
const MAX_WINDOWS = 8;
/** Japanese that is mostly in kanji scores higher as Chinese, which has hiragana only in a quoted name. */
const HIRAGANA_SHARE = 0.05;

const KNOWN = new Set(Object.values(eld.info().Languages));

export const knowsLanguage = (code: string): boolean => KNOWN.has(code);

/** The languages that the text might be in, the likeliest first, each with a score between 0 and 1. */
export function scoreLanguages(text: string): [code: string, score: number][] {
  const windows = (text.match(WINDOW) ?? []).slice(0, MAX_WINDOWS);
  const length = windows.join("").length;
  const scores = new Map<string, number>();
  for (const window of windows) {
    for (const [code, score] of Object.entries(eld.detect(window).getScores()))
      scores.set(code, (scores.get(code) ?? 0) + (score * window.length) / length);
  }
  if ((text.match(/\p{sc=Hiragana}/gu)?.length ?? 0) > HIRAGANA_SHARE * text.length) scores.delete("zh");
  return [...scores].sort(([, a], [, b]) => b - a);
}
