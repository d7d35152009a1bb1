// Where the facts from plain text leave little doubt about a terminal mark. These verdicts are the free labels that the
// sentence network learns from, and they settle the cases on which it wavers.
import { Grade, hasCapital, Stop, type WordFinder } from "../forms/known-words.ts";
import { byUnit } from "../forms/memo.ts";
import { UNSPACED_LETTER } from "../forms/spelling.ts";
import { formAt, type TokenRun } from "./breaks.ts";
import { isStop, takesStop } from "./stops.ts";

/** Whether a sentence ends, or null if that is unknown. */
type Verdict = boolean | null;

/** A `capital` is a word with one that is neither surely an opener nor surely a name. */
type Next = "lower" | "digit" | "pause" | "other" | "opener" | "name" | "capital";

const TERMINAL = /^[\p{Sentence_Terminal}…]+$/u;
const mayBeTerminal = byUnit((first) => Number(!first.isWellFormed() || TERMINAL.test(first)));
const ELLIPSIS = /\.\.|…/;
const CLOSER = /^[\p{Pe}\p{Pf}"']+$/u;
const OPENER = /^[\p{Ps}\p{Pi}\p{Quotation_Mark}¿¡]+$/u;
/** A word of more letters than this is no abbreviation unless the text shows it to be one. */
const SHORT = 5;

/** French sets a space before a closing mark. Where such a mark opens a quotation, as in German, no space follows it. */
const isSpacedCloser = ({ forms, spaced }: TokenRun, token: number): boolean =>
  /^[\p{Pe}\p{Pf}]$/u.test(forms[token]) && (spaced[token] || token + 1 === forms.length);

/** The last token that clings to a terminal mark: a closing quote or bracket, another mark, or a citation like [1]. */
function endOfTail(run: TokenRun, mark: number): number {
  const { forms, spaced } = run;
  let last = mark;
  while (last + 1 < forms.length && (!spaced[last] || isSpacedCloser(run, last + 1))) {
    const closing = forms[last + 1] === "[" ? forms.slice(last + 1, last + 6).indexOf("]") : -1;
    if (closing < 0 && !CLOSER.test(forms[last + 1]) && !TERMINAL.test(forms[last + 1])) break;
    last += 1 + Math.max(0, closing);
  }
  return last;
}

/** What a word says of a sentence opening there. A capital says nothing in a name or an initial. */
function kindOfNext({ forms, spaced }: TokenRun, first: number, { factsOf }: WordFinder): Next {
  let at = first;
  while (at + 1 < forms.length && OPENER.test(forms[at])) at++;
  const form = forms[at];
  if (/^\p{Ll}/u.test(form)) return "lower";
  if (/^\p{Nd}/u.test(form)) return "digit";
  if (!/^\p{L}/u.test(form)) return /^[\p{Terminal_Punctuation}\p{Pe}]/u.test(form) ? "pause" : "other";
  if (form.length === 1 && formAt(forms, at + 1) === "." && !spaced[at]) return "name";
  const { opens, capitals } = factsOf(form);
  const isRarelyCapital = capitals === Grade.hardlyEver && form.length > 1;
  if (opens === Grade.nearlyAlways || (opens !== Grade.hardlyEver && isRarelyCapital)) return "opener";
  const isAlwaysCapital = capitals === Grade.nearlyAlways && form.length > 1;
  return opens === Grade.unknown || opens === Grade.hardlyEver || (opens === Grade.seldom && isAlwaysCapital)
    ? "name"
    : "capital";
}

function verdictOnStop(word: string, next: Next, opensSentence: boolean, { stopAfter }: WordFinder): Verdict {
  // A lone letter without case may number an item, or be a whole word.
  if (opensSentence && /^\p{Lo}$/u.test(word)) return null;
  const isNumber = /^\p{Nd}+$/u.test(word);
  if (opensSentence && (isNumber || (word.length === 1 && word !== word.toLowerCase()))) return false;
  const stop = word.length === 1 && hasCapital(word) ? Stop.abbreviation : stopAfter(word);
  const isOrdinary = stop === Stop.endsSentence || (stop === Stop.unknown && word.length > SHORT);
  // A name after a title may be spelt like any word.
  if (next === "opener") return stop !== Stop.leadsOn || (hasCapital(word) && !word.includes(".") ? false : null);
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
  const before = formAt(forms, mark - 1);
  const isClosed = last > mark && forms.slice(mark + 1, last + 1).some((form) => CLOSER.test(form));
  if (next === "pause" || (next === "lower" && isClosed)) return false;
  // The marks of scripts without spaces have no use but to end sentences.
  if (!isStop(forms[mark][0]) && !ELLIPSIS.test(forms[mark])) return isClosed ? null : true;
  if (next === "other" || !spaced[last]) return null;
  // Those who space out an ellipsis also begin a sentence with a capital.
  if (before === "." && next === "lower") return false;
  if (before === "." || ELLIPSIS.test(forms[mark])) return next === "opener" || null;
  if (forms[mark] === "." && mark > 0 && !spaced[mark - 1] && takesStop(before)) {
    // One word in an open bracket is no sentence.
    if (formAt(forms, mark - 2) === "(" && last === mark) return false;
    return verdictOnStop(before, next, mark - 1 === start, words);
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
    if (!mayBeTerminal(forms[token].charCodeAt(0)) || !TERMINAL.test(forms[token])) continue;
    const mark = token;
    token = endOfTail(run, mark);
    if (token + 1 === forms.length) return;
    const verdict = verdictAfter(run, start, mark, token, words);
    if (verdict) start = token + 1;
    visit(token, verdict, mark);
  }
}

/** A verdict moves the log odds of a break by this much, or by twice as much after a title such as "Prof." */
const WEIGHT = 3;

/** An abbreviation that was only listed counts as a title, since neither text nor treebank can have taught the network it. */
function leadsOn(word: string, { stopAfter, frequencyOf }: WordFinder): boolean {
  return stopAfter(word) === Stop.leadsOn || (stopAfter(word) === Stop.abbreviation && frequencyOf(word) === 0);
}

/** Whether a number with a stop has its neighbour in a list nearby. Only the network can tell if it opens an item. */
function mayNumberItem({ forms }: TokenRun, token: number): boolean {
  if (!/^\d{1,2}$/.test(formAt(forms, token))) return false;
  const near = forms.slice(Math.max(0, token - 200), token + 200);
  return near.some((form, at) => formAt(near, at + 1) === "." && Math.abs(Number(form) - Number(forms[token])) === 1);
}

/** This change of the log odds overrules the network, which can be sure and wrong about what it never saw. */
const DECISIVE = 30;

/** Whether a mark of a script without spaces ends what is before it, and stands in no bracket, such as 「 」. */
function surelyEnds({ forms }: TokenRun, mark: number): boolean {
  const isOwnMark =
    /^[。！？]/.test(forms[mark]) ||
    (/^[!?]/.test(forms[mark]) && UNSPACED_LETTER.test(formAt(forms, mark - 1)[0] ?? ""));
  if (!isOwnMark) return false;
  const before = forms.slice(Math.max(0, mark - 200), mark);
  return !/\p{Ps}/u.test(before.findLast((form) => /[\p{Ps}\p{Pe}]/u.test(form)) ?? "");
}

export function addVerdicts(
  odds: Float32Array,
  run: TokenRun,
  words: WordFinder,
  particles: ReadonlySet<string>,
): void {
  forEachVerdict(run, words, (last, verdict, mark) => {
    const goesOn = particles.has(run.forms[last + 1]);
    if (goesOn && CLOSER.test(run.forms[last])) odds[last] -= DECISIVE;
    if (verdict !== false && !goesOn && surelyEnds(run, mark)) odds[last] += DECISIVE;
    if (verdict === null || mayNumberItem(run, mark - 1)) return;
    odds[last] += verdict ? WEIGHT : leadsOn(formAt(run.forms, mark - 1), words) ? -2 * WEIGHT : -WEIGHT;
  });
}

/** A number of more digits is likelier to be a year or an amount than an ordinal. */
const ORDINAL = /^(?:\d{1,3}|\d\d?\.\d\d?)$/;

/** Where the text shows that a stop marks an ordinal, as in "am 3. Oktober", only a word that opens sentences ends one. */
export function keepOrdinalsInside(odds: Float32Array, run: TokenRun, words: WordFinder): void {
  const { forms, spaced } = run;
  for (let token = 1; token + 1 < forms.length; token++) {
    if (forms[token] !== "." || spaced[token - 1] || !ORDINAL.test(forms[token - 1])) continue;
    const next = kindOfNext(run, token + 1, words);
    // A number after a noun, as in "Nummer 42. Maria", is mostly no ordinal.
    const before = formAt(forms, token - 2);
    const followsNoun = hasCapital(before) && words.factsOf(before).capitals >= Grade.mostly;
    if (next === "lower" || (next === "name" && !followsNoun)) odds[token] -= DECISIVE;
  }
}

/**
 * In a script without spaces, training shows a space or a stop mostly between sentences. But the space of "iPhone 15"
 * parts two words, and the stop of "３．５" is a decimal point.
 */
export function keepPhrasesTogether(odds: Float32Array, { forms, spaced }: TokenRun): void {
  for (let token = 0; token + 1 < forms.length; token++) {
    const isInPhrase = spaced[token]
      ? /[A-Za-z\d]$/.test(forms[token]) && /^[A-Za-z\d]/.test(forms[token + 1])
      : (forms[token] === "." || forms[token] === "．") &&
        /\p{Nd}$/u.test(formAt(forms, token - 1)) &&
        /^\p{Nd}/u.test(forms[token + 1]);
    if (isInPhrase) odds[token] -= DECISIVE;
  }
}
