// Judges a paragraph in windows of whole sentences, and cuts it where its language plainly changes.

import { UNDETERMINED } from "../../document/language-names.ts";
import { firstWordIn } from "../../document/white-space.ts";
import type { Evidence } from "../../pipeline/languages.ts";
import { type Judge, UNKNOWN } from "./evidence.ts";
import { weighLanguages } from "./ngrams.ts";
import { proseOf, spellingsIn } from "./words.ts";

/** A window is at least this long. */
const WINDOW_LENGTH = 200;
const SENTENCE_END = /[.!?…]["'”’»)]?\s+|[。！？\n]\s*/g;

/** Cuts a text after each sentence that ends a line, and after others into parts that are at least `length` long. */
function cutAfterSentences(text: string, length: number): string[] {
  if (text.length < 2 * length && !text.includes("\n")) return [text];
  const parts: string[] = [];
  let start = 0;
  for (const { index, 0: mark } of text.matchAll(SENTENCE_END)) {
    const end = index + mark.length;
    const endsLine = mark.indexOf("\n") > 0 && mark.trim() !== "";
    if (end === text.length || (!endsLine && (end - start < length || text.length - end < length))) continue;
    parts.push(text.slice(start, end));
    start = end;
  }
  return [...parts, text.slice(start)];
}

/** Finds the end of the sentence at which a text is likeliest to turn from one language to another. */
function turningPoint(text: string, from: string, to: string): number {
  let [best, bestLead, lead, end] = [0, 0, 0, 0];
  for (const sentence of cutAfterSentences(text, 1).slice(0, -1)) {
    const prose = proseOf(sentence);
    const weights = weighLanguages(prose);
    const weightOf = (code: string): number => (code === UNDETERMINED ? UNKNOWN.weight : (weights.get(code) ?? 0));
    lead += (weightOf(from) - weightOf(to)) * new Set(spellingsIn(prose)).size;
    end += sentence.length;
    if (lead > bestLead) [best, bestLead] = [end, lead];
  }
  return best;
}

export function evidenceIn(text: string, judge: Judge): Evidence[] {
  const parts: Evidence[] = [];
  /** The current part begins at `start`, and the latest window that had evidence at `since`. */
  let [start, since, end, candidates] = [0, 0, 0, [] as string[]];
  for (const window of cutAfterSentences(text.trimEnd(), WINDOW_LENGTH)) {
    const found = judge.candidatesOf(window);
    const common = candidates.length === 0 ? found : candidates.filter((code) => found.includes(code));
    end += window.length;
    if (found.length === 0) continue;
    if (common.length === 0) {
      const turn = since + turningPoint(text.slice(since, end), candidates[0], found[0]);
      if (firstWordIn(text.slice(start, turn)) >= 0) {
        parts.push({ text: text.slice(start, turn), candidates });
        start = turn;
      }
    }
    candidates = common.length > 0 ? common : found;
    since = Math.max(start, end - window.length);
  }
  return [...parts, { text: text.slice(start), candidates }];
}
