// No sentence ends inside a pair of brackets or title marks, as in 《你好！明天》.
import { byUnit } from "../forms/memo.ts";
import type { TokenRun } from "./breaks.ts";
import { isStop } from "./stops.ts";

const [NEITHER, OPENS, CLOSES] = [0, 1, 2];
/** Unicode counts the low quotation marks „ and ‚ as opening brackets, but no bracket closes them. */
const kindOf = byUnit((unit) =>
  /[„‚]/.test(unit) ? NEITHER : /\p{Ps}/u.test(unit) ? OPENS : /\p{Pe}/u.test(unit) ? CLOSES : NEITHER,
);

/** Of two brackets that are more tokens apart than this, one may well be a stray. */
const REACH = 60;

/** These log odds make no break, but still tell that a stop before them is no abbreviation's. */
const HELD_ODDS = -0.5;

/** A closing bracket comes one or two code points after its opening one. */
const closes = (closing: string, opening: string): boolean =>
  [1, 2].includes(closing.charCodeAt(0) - opening.charCodeAt(0));

/** Whole sentences in round brackets of their own stay sentences, as they do in the treebanks. */
function isAside(odds: Float32Array, forms: readonly string[], first: number, last: number): boolean {
  const standsAlone = (first === 0 || odds[first - 1] > 0) && (last + 1 === forms.length || odds[last] > 0);
  return standsAlone && forms[first] === "(" && isStop(forms[last - 1]);
}

/** Lowers the log odds of a break inside each pair. */
export function keepBracketsTogether(odds: Float32Array, { forms }: TokenRun): void {
  const open: number[] = [];
  for (let token = 0; token < forms.length; token++) {
    const kind = forms[token].length === 1 ? kindOf(forms[token].charCodeAt(0)) : NEITHER;
    if (kind === OPENS) open.push(token);
    if (kind !== CLOSES) continue;
    const first = open.pop();
    if (first === undefined || token - first > REACH || !closes(forms[token], forms[first])) continue;
    if (isAside(odds, forms, first, token)) continue;
    for (let inside = first; inside < token; inside++) odds[inside] = Math.min(odds[inside], HELD_ODDS);
  }
}
