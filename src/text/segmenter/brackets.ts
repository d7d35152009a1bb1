// No sentence ends inside a pair of brackets or title marks, as in 《你好！明天》, or just before a closing one.
import { byUnit } from "../forms/memo.ts";
import { formAt, type TokenRun } from "./breaks.ts";
import { isStop } from "./stops.ts";

const [NEITHER, OPENS, CLOSES] = [0, 1, 2];
/** Unicode counts the low quotation marks „ and ‚ as opening brackets, but no bracket closes them. */
const kindOfUnit = byUnit((unit) =>
  /[„‚]/.test(unit) ? NEITHER : /[\p{Ps}«]/u.test(unit) ? OPENS : /[\p{Pe}»]/u.test(unit) ? CLOSES : NEITHER,
);

function kindOf({ forms, spaced }: TokenRun, token: number): number {
  const form = forms[token];
  // Guillemets may also point inwards, as in »Ja«. One that opens so has a space before it and none after it.
  const leansRight = form === "»" && (token === 0 || spaced[token - 1]) && !spaced[token];
  if (leansRight && !/^[\p{Terminal_Punctuation}\p{Pe}]$/u.test(formAt(forms, token + 1))) return NEITHER;
  return form.length === 1 ? kindOfUnit(form.charCodeAt(0)) : NEITHER;
}

/** Of two brackets that are more tokens apart than this, one may well be a stray. */
const REACH = 60;

/** These log odds make no break, but still tell that a stop before them is no abbreviation's. */
const HELD_ODDS = -0.5;

/** People mix the narrow and the full-width form of a bracket, as in （好). */
const codeOf = (bracket: string): number => bracket.normalize("NFKC").charCodeAt(0);

/** A closing bracket comes one or two code points after its opening one. */
const closes = (closing: string, opening: string): boolean =>
  opening === "«" ? closing === "»" : [1, 2].includes(codeOf(closing) - codeOf(opening));

/** Whether a pair holds whole sentences, which stay sentences, as they do in the treebanks. */
function holdsSentences(odds: Float32Array, forms: readonly string[], first: number, last: number): boolean {
  const opensSentence = first === 0 || odds[first - 1] > 0;
  const endsSentence = last + 1 === forms.length || odds[last] > 0;
  // Guillemets mark speech as well as titles. A title stands among the words of a sentence that goes on after it.
  if (forms[first] === "«") return opensSentence || endsSentence || !/[\p{L}\p{N}]$/u.test(forms[first - 1]);
  return forms[first] === "(" && opensSentence && endsSentence && isStop(forms[last - 1]);
}

/** Moves a break from before a closing mark to after it, as French needs for « Je pars. » Puis. */
function keepWithSentence(odds: Float32Array, forms: readonly string[], closing: number): void {
  if (closing === 0 || odds[closing - 1] <= 0) return;
  const goesOn = /^[\p{Ll}\p{Terminal_Punctuation}]/u.test(formAt(forms, closing + 1));
  if (!goesOn) odds[closing] = Math.max(odds[closing], odds[closing - 1]);
  odds[closing - 1] = HELD_ODDS;
}

/** Lowers the odds inside the pair that `closing` ends, and returns those of the `open` marks that stay open. */
function closePair(odds: Float32Array, forms: readonly string[], open: number[], closing: number): number[] {
  keepWithSentence(odds, forms, closing);
  const near = open.filter((own) => closing - own <= REACH);
  const first = near.findLast((own) => closes(forms[closing], forms[own]));
  if (first === undefined) return near;
  if (!holdsSentences(odds, forms, first, closing))
    for (let inside = first; inside < closing; inside++) odds[inside] = Math.min(odds[inside], HELD_ODDS);
  return near.filter((own) => own < first);
}

/** Lowers the log odds of a break inside each pair. */
export function keepBracketsTogether(odds: Float32Array, run: TokenRun): void {
  let open: number[] = [];
  for (let token = 0; token < run.forms.length; token++) {
    const kind = kindOf(run, token);
    if (kind === OPENS) open.push(token);
    else if (kind === CLOSES) open = closePair(odds, run.forms, open, token);
  }
}
