// Where the facts from plain text leave little doubt about a terminal mark. These verdicts are the free labels that the
// sentence network learns from, and they settle the cases on which it wavers.
import { hasCapital, Stop, type WordFinder } from "../known-words.ts";
import type { TokenRun } from "./breaks.ts";
import { isStop, takesStop } from "./stops.ts";

/** Whether a sentence ends, or null if that is unknown. */
type Verdict = boolean | null;

const TERMINAL = /^[\p{Sentence_Terminal}…]+$/u;
const ELLIPSIS = /\.\.|…/;
const CLOSER = /^[\p{Pe}\p{Pf}"']+$/u;
const OPENER = /^[\p{Ps}\p{Pi}\p{Quotation_Mark}¿¡]+$/u;
/** A word of more letters than this is no abbreviation unless the text shows it to be one. */
const SHORT = 5;

/** The last token that clings to a terminal mark: a closing quote or bracket, another mark, or a citation like [1]. */
function endOfTail({ forms, spaced }: TokenRun, mark: number): number {
  let last = mark;
  while (!spaced[last] && last + 1 < forms.length) {
    const closing = forms[last + 1] === "[" ? forms.slice(last + 1, last + 6).indexOf("]") : -1;
    if (closing < 0 && !CLOSER.test(forms[last + 1]) && !TERMINAL.test(forms[last + 1])) break;
    last += 1 + Math.max(0, closing);
  }
  return last;
}

/** What a word says of a sentence opening there. A capital says nothing in a name or an initial. */
function kindOfNext({ forms, spaced }: TokenRun, first: number, { factsOf }: WordFinder): string {
  let at = first;
  while (at + 1 < forms.length && OPENER.test(forms[at])) at++;
  const form = forms[at];
  if (/^\p{Ll}/u.test(form)) return "lower";
  if (/^\p{Nd}/u.test(form)) return "digit";
  if (!/^\p{L}/u.test(form)) return /^[\p{Terminal_Punctuation}\p{Pe}]/u.test(form) ? "pause" : "other";
  if (form.length === 1 && forms[at + 1] === "." && !spaced[at]) return "name";
  const { opens, capitals } = factsOf(form);
  if (opens === 5 || (opens !== 1 && capitals === 1 && form.length > 1)) return "opener";
  return opens <= 1 || (opens === 2 && capitals === 5 && form.length > 1) ? "name" : "capital";
}

function verdictOnStop(word: string, next: string, opensSentence: boolean, { stopAfter }: WordFinder): Verdict {
  const isNumber = /^\p{Nd}+$/u.test(word);
  if (opensSentence && (isNumber || (word.length === 1 && word !== word.toLowerCase()))) return false;
  const stop = word.length === 1 && hasCapital(word) ? Stop.abbreviation : stopAfter(word);
  const isOrdinary = stop === Stop.endsSentence || (stop === Stop.unknown && word.length > SHORT);
  if (next === "opener") return true;
  if (next === "lower" || next === "digit") {
    if (!isOrdinary) return isNumber ? null : false;
    return next === "digit" && word.length > SHORT ? true : null;
  }
  if (isOrdinary) return true;
  return stop === Stop.leadsOn || (stop === Stop.abbreviation && next === "name") ? false : null;
}

function verdictAfter(run: TokenRun, start: number, mark: number, last: number, words: WordFinder): Verdict {
  const { forms, spaced } = run;
  const next = kindOfNext(run, last + 1, words);
  const isClosed = forms.slice(mark, last + 1).some((form) => CLOSER.test(form));
  if (next === "pause" || (next === "lower" && isClosed)) return false;
  // The marks of scripts without spaces have no use but to end sentences.
  if (!isStop(forms[mark][0]) && !ELLIPSIS.test(forms[mark])) return isClosed ? null : true;
  if (next === "other" || !spaced[last]) return null;
  // Those who space out an ellipsis also begin a sentence with a capital.
  if (forms[mark - 1] === "." && next === "lower") return false;
  if (forms[mark - 1] === "." || ELLIPSIS.test(forms[mark])) return next === "opener" || null;
  if (forms[mark] === "." && mark > 0 && !spaced[mark - 1] && takesStop(forms[mark - 1])) {
    // One word in an open bracket is no sentence.
    if (forms[mark - 2] === "(" && last === mark) return false;
    return verdictOnStop(forms[mark - 1], next, mark - 1 === start, words);
  }
  if (next === "lower" || next === "digit") return null;
  // After a quoted question, a name may be that of the speaker.
  return forms[mark] === "." || !isClosed || next === "opener" ? true : null;
}

/** Visits each terminal mark but one at the end of the run, with the last token that clings to it. */
export function forEachVerdict(
  run: TokenRun,
  words: WordFinder,
  visit: (last: number, verdict: Verdict, mark: number) => void,
): void {
  const { forms } = run;
  for (let token = 0, start = 0; token < forms.length; token++) {
    const unit = forms[token].charCodeAt(0);
    if ((unit > 0x3f && unit < 0x80) || !TERMINAL.test(forms[token])) continue;
    const mark = token;
    token = endOfTail(run, mark);
    if (token + 1 === forms.length) return;
    const verdict = verdictAfter(run, start, mark, token, words);
    if (verdict) start = token + 1;
    visit(token, verdict, mark);
  }
}

/** How far a verdict moves the log odds of a break. */
const WEIGHT = 3;

/** A number with a stop may be that of a list's item, which only the network can tell. */
export function addVerdicts(odds: Float32Array, run: TokenRun, words: WordFinder): void {
  forEachVerdict(run, words, (last, verdict, mark) => {
    if (verdict !== null && !/^\p{Nd}{1,2}$/u.test(run.forms[mark - 1])) odds[last] += verdict ? WEIGHT : -WEIGHT;
  });
}
