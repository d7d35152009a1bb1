// Cuts a paragraph of plain text into sentences where the counts leave little doubt, and marks the other places that
// could be breaks as unknown. The network learns those from the treebank, and from the ends of paragraphs.
import { hasCapital, Stop, type WordFinder } from "../../models/known-words.ts";
import type { TokenRun } from "../../models/segmenter/breaks.ts";
import { isStop, takesStop } from "../../models/segmenter/stops.ts";
import type { Surface } from "../segmenter/surface.ts";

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

export function sentencesOfParagraph(run: TokenRun, words: WordFinder): Surface[] {
  const { forms, spaced } = run;
  const sentences: Surface[] = [];
  let [start, unknown]: [number, number[]] = [0, []];
  function close(end: number): void {
    const own = { forms: forms.slice(start, end), spaced: spaced.slice(start, end), opensParagraph: start === 0 };
    sentences.push(unknown.length > 0 ? { ...own, unknown } : own);
    [start, unknown] = [end, []];
  }
  for (let token = 0; token < forms.length; token++) {
    if (!TERMINAL.test(forms[token])) continue;
    const mark = token;
    token = endOfTail(run, mark);
    // A paragraph that ends in an abbreviation may have been cut short.
    const atEnd = mark > 0 && words.stopAfter(forms[mark - 1]) >= Stop.abbreviation ? null : true;
    const verdict = token + 1 === forms.length ? atEnd : verdictAfter(run, start, mark, token, words);
    if (verdict) close(token + 1);
    else if (verdict === null) unknown.push(token - start);
  }
  if (start === forms.length) return sentences;
  // A paragraph that ends in a colon or a comma only leads to the next.
  if (/[\p{Terminal_Punctuation}\p{Pd}]$/u.test(forms[forms.length - 1])) unknown.push(forms.length - 1 - start);
  close(forms.length);
  return sentences;
}
