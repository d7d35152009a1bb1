// Which parsed sentences are most worth correcting. Each doubtful word teaches lessons, such as its form and its
// construction, and a lesson is worth less each time it is taught. So a set of sentences has a value with diminishing
// returns, and sentences are taken one by one for the most value that they add for each word of work.
import { languageComment, statesLanguage } from "../document/documents.ts";
import { withIdAndText } from "../document/metadata.ts";
import type { Sentence, Word } from "../document/sentence.ts";

/** Reading a sentence costs as much as correcting so many words, which keeps fragments from coming first. */
const READING_COST = 6;
/** Beyond this length a tree is hard to take in, and each further word costs double. */
const EASY_WORDS = 35;
/** Fewer real words than this show no syntax. Such a sentence is taken only when no other is left. */
const MIN_WORDS = 4;
/** Memory holds only the most doubtful sentences: this many for each that is wanted, and never fewer than 5,000. */
const CANDIDATES_EACH = 10;
const MIN_CANDIDATES = 5000;

interface Candidate {
  sentence: Sentence;
  /** For each lesson, the doubt that correcting the sentence would remove. */
  lessons: Map<string, number>;
  cost: number;
  /** An upper bound on the value that the sentence adds for its cost. It only falls as others are chosen. */
  merit: number;
}

const isRealWord = ({ form }: Word): boolean => /\p{L}/u.test(form);
const plainForm = ({ form }: Word): string => form.toLowerCase().replace(/\p{N}+/gu, "0");

/** Sentences that differ only in capitals, numbers, punctuation or where their words are parted are the same work. */
export const wordingOf = (sentence: Sentence): string => sentence.words.filter(isRealWord).map(plainForm).join("");

function lessonsOf({ words }: Sentence): Map<string, number> {
  const lessons = new Map<string, number>();
  for (const word of words.filter(isRealWord)) {
    const doubt = word.confidence ? 1 - word.confidence.head * word.confidence.deprel : 0;
    const head = word.head ?? 0;
    const construction = `${word.upos} ${word.deprel} ${head < word.id ? "after" : "before"} ${words[head - 1]?.upos}`;
    for (const lesson of [plainForm(word), construction]) lessons.set(lesson, (lessons.get(lesson) ?? 0) + doubt);
  }
  return lessons;
}

function costOf({ words }: Sentence): number {
  if (words.filter(isRealWord).length < MIN_WORDS) return Number.MAX_SAFE_INTEGER;
  return READING_COST + words.length + Math.max(0, words.length - EASY_WORDS);
}

/** Out of its text, a sentence opens no document or paragraph, states its own language, and has an id that places it. */
function standingAlone(sentence: Sentence, ordinal: number): Sentence {
  const comments = sentence.comments.filter((comment) => !/^#\s*new(?:doc|par)\b/.test(comment));
  if (sentence.language && !comments.some(statesLanguage)) comments.unshift(languageComment(sentence.language));
  return withIdAndText({ ...sentence, comments }, ordinal);
}

const byMerit = (a: Candidate, b: Candidate): number => b.merit - a.merit;

/** The best `wanted` of sentences that were parsed with confidence, best first, but for those with a `done` wording. */
export async function mostWorthCorrecting(
  sentences: AsyncIterable<Sentence> | Iterable<Sentence>,
  wanted: number,
  done: ReadonlySet<string> = new Set(),
): Promise<Sentence[]> {
  const room = Math.max(MIN_CANDIDATES, CANDIDATES_EACH * wanted);
  const doubtInText = new Map<string, number>();
  let candidates = new Map<string, Candidate>();
  let ordinal = 0;
  for await (const parsed of sentences) {
    const sentence = standingAlone(parsed, ++ordinal);
    const wording = wordingOf(sentence);
    if (wording === "" || sentence.error !== undefined || done.has(wording) || candidates.has(wording)) continue;
    const [lessons, cost] = [lessonsOf(sentence), costOf(sentence)];
    let doubt = 0;
    for (const [lesson, own] of lessons) {
      doubtInText.set(lesson, (doubtInText.get(lesson) ?? 0) + own);
      doubt += own;
    }
    candidates.set(wording, { sentence, lessons, cost, merit: doubt / cost });
    if (candidates.size === 2 * room)
      candidates = new Map([...candidates].sort(([, a], [, b]) => byMerit(a, b)).slice(0, room));
  }
  return takeGreedily([...candidates.values()], wanted, doubtInText);
}

/** Lazy greedy search (Minoux 1978): only a candidate that still seems best has its merit worked out again. */
function takeGreedily(candidates: Candidate[], wanted: number, doubtInText: ReadonlyMap<string, number>): Sentence[] {
  const taught = new Map<string, number>();
  function meritOf({ lessons, cost }: Candidate): number {
    // value = Σ log(1 + doubt in the whole text) · log(1 + doubt removed), so a word seen once is worth little.
    let gain = 0;
    for (const [lesson, doubt] of lessons)
      gain += Math.log1p(doubtInText.get(lesson) ?? 0) * Math.log1p(doubt / (1 + (taught.get(lesson) ?? 0)));
    return gain / cost;
  }

  for (const candidate of candidates) candidate.merit = meritOf(candidate);
  const chosen: Sentence[] = [];
  while (chosen.length < wanted && candidates.length > 0) {
    let best = 0;
    candidates.sort(byMerit);
    for (let next = 0; next < candidates.length && candidates[next].merit >= candidates[best].merit; next++) {
      candidates[next].merit = meritOf(candidates[next]);
      if (candidates[next].merit > candidates[best].merit) best = next;
    }
    const [{ sentence, lessons }] = candidates.splice(best, 1);
    for (const [lesson, doubt] of lessons) taught.set(lesson, (taught.get(lesson) ?? 0) + doubt);
    chosen.push(sentence);
  }
  return chosen;
}
