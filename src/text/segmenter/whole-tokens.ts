// Tokens that are written alike in every language, and that a small treebank shows too seldom to be learnt from it.
import { runsIn } from "../../document/white-space.ts";

/** Letters without case are left out, since in Chinese and Japanese the next word follows an address at once. */
const LETTER = String.raw`\p{Ll}\p{Lu}\p{M}\d`;
const BRACKETED = String.raw`\([${LETTER}_%.,-]{1,100}\)`;
const WEB = String.raw`(?:(?:https?|ftp):\/\/|www\.)(?:[${LETTER}!#-&*-/:;=?@_~|]|${BRACKETED}){0,1500}(?:[${LETTER}/=_]|${BRACKETED})`;
const MAIL = String.raw`(?:mailto:)?[A-Za-z\d][\w.+%-]{0,63}@(?:[${LETTER}-]{1,63}\.){1,8}[A-Za-z]{2,24}`;
const SMILEY = String.raw`(?<!\S)[:;]-?[()DP]\)*(?![^\s.,!?])`;
const WHOLE = RegExp(String.raw`(?<![${LETTER}])(?:${WEB}|${MAIL})\p{M}*|${SMILEY}`, "gu");
/** `WHOLE` is slow to compile, so it is tried only on a text that has one of these signs. */
const MAY_HAVE_WHOLE = /:\/\/|www\.|@|[:;]-?[()DP]/;

/** Takes and gives the start and end of each token in turn. Each web address, mail address and smiley becomes one. */
function withAddressesWhole(text: string, bounds: readonly number[]): number[] {
  const whole: number[] = [];
  let [at, from] = [0, 0];
  function keepUpTo(offset: number): void {
    for (; at < bounds.length && bounds[at] < offset; at += 2) {
      // A token that held a space may be left with one at its edge.
      const start = Math.max(bounds[at], from);
      const runs = runsIn(text.slice(start, Math.min(bounds[at + 1], offset)));
      if (runs.length > 0) whole.push(start + runs[0], start + runs[runs.length - 1]);
      if (bounds[at + 1] > offset) return;
    }
  }
  for (const { index, 0: match } of text.matchAll(WHOLE)) {
    keepUpTo(index);
    from = index + match.length;
    whole.push(index, from);
  }
  keepUpTo(text.length);
  return whole;
}

/** Joined digits that would be longer than this are no date or amount, and stay apart. */
const MAX_NUMBER_LENGTH = 32;

/** Some treebanks cut "14:30" in three and some keep it whole, but none cuts on only one side of the mark. */
function withNumbersWhole(text: string, bounds: readonly number[]): number[] {
  const isInNumber = (mark: number): boolean => /^\d[.,:/]\d$/.test(text.slice(Math.max(0, mark - 1), mark + 2));
  const whole = bounds.slice(0, 2);
  for (let at = 2; at < bounds.length; at += 2) {
    const [before, cut, start, end] = [whole[whole.length - 2], bounds[at - 1], bounds[at], bounds[at + 1]];
    const isLopsided = (isInNumber(cut) && end - cut > 1) || (isInNumber(cut - 1) && cut - before > 1);
    if (cut === start && isLopsided && end - before <= MAX_NUMBER_LENGTH) whole[whole.length - 1] = end;
    else whole.push(start, end);
  }
  return whole;
}

/**
 * The ways of writing a number that a treebank may keep whole, each named by its shape: amounts and times such as
 * 1.234,50 and 14:30, and ordinals such as 2:a.
 */
export const NUMBER_SHAPES: Readonly<Record<string, string>> = {
  "9,9": String.raw`\d+(?:\.\d{3})*,\d+(?![.,:]?\d)`,
  "9.9": String.raw`\d+(?:,\d{3})*\.\d+(?![.,:]?\d)`,
  "9:9": String.raw`\d{1,2}(?::\d\d){1,2}(?![.,:]?\d)`,
  "9:x": String.raw`\d+:\p{Ll}{1,3}(?![\p{L}\d])`,
};

export const numbersShaped = (shapes: readonly string[]): RegExp =>
  RegExp(String.raw`(?<!\d[.,:]?)(?:${shapes.map((shape) => NUMBER_SHAPES[shape]).join("|") || "(?!)"})`, "gu");

/**
 * No treebank has reason to cut an ordinal such as 3.º or 2ª, or thousands that are grouped as in 2'480. Before a letter,
 * as in 20ºC, the º stands for degrees.
 */
const RARE_NUMBER = /(?<!\d)\d+(?:\.?[ºª](?!\p{L})|(?:['’]\d{3})+(?!\d))/gu;

/** Takes away every cut that lies inside a match. */
function withMatchesWhole(text: string, bounds: readonly number[], patterns: readonly RegExp[]): number[] {
  const inside = new Set<number>();
  for (const { index, 0: match } of patterns.flatMap((pattern) => [...text.matchAll(pattern)]))
    for (let at = 1; at < match.length && match.length <= MAX_NUMBER_LENGTH; at++) inside.add(index + at);
  return bounds.filter((offset) => !inside.has(offset));
}

/** `numbers` matches those that the treebank keeps whole. */
export function withWholeTokens(text: string, bounds: number[], numbers: RegExp): number[] {
  const isCut = bounds.length > 2 && /\d(?:[.,:/'’][\d\p{L}]|[ºª])/u.test(text);
  const mended = isCut ? withNumbersWhole(text, withMatchesWhole(text, bounds, [numbers, RARE_NUMBER])) : bounds;
  return MAY_HAVE_WHOLE.test(text) ? withAddressesWhole(text, mended) : mended;
}
