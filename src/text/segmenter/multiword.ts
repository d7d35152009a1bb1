// Multiword tokens. Rules that were found in the treebank propose words for a token, and a classifier picks one or none.
import * as z from "zod";
import { memoized } from "../../document/strings.ts";
import { hashOf, mix, type Scorer } from "../forms/hashed.ts";
import { capitalized, plainSpelling } from "../forms/spelling.ts";
import { formAt } from "./breaks.ts";

/**
 * A token that is `start` + a stem + `end` stands for the words `before`, the stem and `after`. Without a stem, the
 * token is `start` alone. All are in lower case.
 */
type Rule = [start: string, end: string, before: string[], after: string[], hasStem: boolean];

const isText = (value: unknown): boolean => typeof value === "string";
const areWords = (value: unknown): boolean => Array.isArray(value) && value.every((word) => word && isText(word));
const RULE_PARTS = [isText, isText, areWords, areWords, (value: unknown): boolean => typeof value === "boolean"];
// This would be the only `z.tuple` that a parser needs, and would add 2 KB to every browser's bundle.
const ruleSchema = z.custom<Rule>(
  (rule) => Array.isArray(rule) && rule.length === RULE_PARTS.length && RULE_PARTS.every((fits, at) => fits(rule[at])),
);

/** A word of a token. `start` and `end` are its place in the token, or the whole token if it is not spelt there. */
export interface WordSpan {
  form: string;
  start: number;
  end: number;
}

interface Expansion {
  words: string[];
  features: Int32Array;
}

/** An affix with no apostrophe or hyphen also fits many ordinary words, so it must be seen on more stems than this. */
const MIN_KINDS_FOR_LETTERS = 40;

const folded = (form: string): string => plainSpelling(form).toLowerCase();

/** Every rule that gives these words, the one for just this token first. */
function rulesFor(token: string, words: string[]): Rule[] {
  const withStems = words.flatMap((stem, place): Rule[] => {
    const at = place === 0 ? token.indexOf(stem) : token.lastIndexOf(stem);
    if (at < 0 || stem === token) return [];
    return [[token.slice(0, at), token.slice(at + stem.length), words.slice(0, place), words.slice(place + 1), true]];
  });
  return [[token, "", words, [], false], ...withStems];
}

/** Each kind of token gets, of the rules that explain it, the one that explains the most kinds. */
export function collectExpansions(tokens: Iterable<{ form: string; words: readonly string[] }>): string[] {
  const kinds = new Map<string, string[]>();
  for (const { form, words } of tokens) {
    const names = rulesFor(folded(form), words.map(folded)).map((rule) => JSON.stringify(rule));
    kinds.set(names[0], names);
  }
  const reach = new Map<string, number>();
  for (const name of [...kinds.values()].flat()) reach.set(name, (reach.get(name) ?? 0) + 1);
  function wider(best: string, other: string): string {
    const [start, end]: Rule = JSON.parse(other);
    const least = /^[\p{L}\p{M}]*$/u.test(start + end) ? MIN_KINDS_FOR_LETTERS : 0;
    return Number(reach.get(other)) > Math.max(least, Number(reach.get(best))) ? other : best;
  }
  return [...new Set(Array.from(kinds.values(), (names) => names.reduce(wider)))];
}

/** The endings that the rules cut from a stem, where an apostrophe or a hyphen marks them. */
export const cliticsOf = (ruleNames: readonly string[]): string[] =>
  ruleNames.flatMap((name) => {
    const [start, end, , , hasStem]: Rule = JSON.parse(name);
    return hasStem && start === "" && /['-]\p{L}/u.test(end) ? end : [];
  });

/** What the rules propose for one of a run of tokens. */
export type Proposer = (tokens: readonly string[], index: number) => Expansion[];

interface KnownRule {
  start: string;
  end: string;
  before: string[];
  after: string[];
  hasStem: boolean;
  id: number;
}

const lengthsOf = ({ start, end }: KnownRule): string => `${start.length} ${end.length}`;

export function createProposer(ruleNames: readonly string[]): Proposer {
  const byToken = new Map<string, KnownRule[]>();
  const byLengths = new Map<string, KnownRule[]>();
  for (const name of ruleNames) {
    const [start, end, before, after, hasStem] = ruleSchema.parse(JSON.parse(name));
    const rule = { start, end, before, after, hasStem, id: hashOf(name) };
    const [groups, key] = hasStem ? [byLengths, lengthsOf(rule)] : [byToken, start];
    groups.set(key, [...(groups.get(key) ?? []), rule]);
  }
  const withStems = [...byLengths.values()].flat();
  const endingIn = memoized((last) => withStems.filter(({ end }) => end === "" || end.endsWith(last)));

  return (tokens, index) => {
    const proposals: Expansion[] = [];
    if (ruleNames.length === 0) return proposals;
    const token = folded(tokens[index]);
    const own = byToken.get(token);
    if (own) for (const rule of own) addProposal(proposals, rule, token, tokens, index);
    for (const rule of endingIn(token.slice(-1))) {
      const { start, end } = rule;
      if (start.length + end.length < token.length && token.endsWith(end) && token.startsWith(start))
        addProposal(proposals, rule, token, tokens, index);
    }
    return proposals;
  };
}

/** `token` is the folded form of the token at `index`, which the rule fits. */
function addProposal(to: Expansion[], rule: KnownRule, token: string, tokens: readonly string[], index: number): void {
  const { start, end, before, after, hasStem, id } = rule;
  const stem = token.slice(start.length, token.length - end.length);
  if (/^[\p{M} ]| $/u.test(stem) || before.length + after.length + Number(hasStem) < 2) return;
  const previous = folded(formAt(tokens, index - 1));
  const next = folded(formAt(tokens, index + 1));
  const features = new Int32Array(12);
  features[0] = mix(id, hashOf(""));
  features[1] = mix(id, hashOf(token));
  for (let length = 1; length <= 3; length++) features[1 + length] = mix(id, hashOf(stem.slice(-length)));
  features[5] = mix(id, hashOf(stem.slice(0, 2)));
  features[6] = mix(id, Number(tokens[index] === tokens[index].toLowerCase()));
  features[7] = mix(features[1], hashOf(previous));
  features[8] = mix(features[1], hashOf(previous.slice(-2)));
  features[9] = mix(features[1], hashOf(next));
  features[10] = mix(features[1], hashOf(next.slice(-2)));
  features[11] = mix(features[0], hashOf(next));
  to.push({ words: hasStem ? [...before, stem, ...after] : before, features });
}

export const areSameWords = ({ words }: Expansion, gold: readonly string[]): boolean =>
  words.length === gold.length && words.every((word, place) => word === folded(gold[place]));

/** The words of the best proposal, or null if the token is one word. `token` is spelt as in the text. */
export function expand(token: string, proposals: readonly Expansion[], score: Scorer): WordSpan[] | null {
  let best: string[] | null = null;
  let bestScore = 0;
  for (const { words, features } of proposals) {
    const own = score(features);
    if (own <= bestScore) continue;
    best = words;
    bestScore = own;
  }
  return best && spansOf(token, best);
}

/** A word that the token spells out is cut from it, letter for letter. Any other follows the token's capitals. */
function spansOf(token: string, words: readonly string[]): WordSpan[] {
  const whole = folded(token);
  const tiles = words.join("") === whole;
  const cuts = cutsOf(token);
  let next = 0;
  return Array.from(words, (word, place) => {
    const at = whole.indexOf(word, next);
    const start = cuts[at];
    const end = cuts[at + word.length];
    // "a" + "a" for "à" must not take the token's letters, so a short word counts only if all are spelt out.
    if (at >= 0 && start !== undefined && end !== undefined && (tiles || word.length > 1)) {
      next = at + word.length;
      return { form: token.slice(start, end), start, end };
    }
    const hasCapital = token !== token.toLowerCase();
    const isUpper = hasCapital && token.length > 1 && token === token.toUpperCase();
    const isCapital = hasCapital && token === capitalized(token);
    const form = isUpper ? word.toUpperCase() : isCapital && place === 0 ? capitalized(word) : word;
    return { form, start: 0, end: token.length };
  });
}

/**
 * Maps each place in the folded token to the same place in the token, leaving out those that would part a letter from
 * its accent.
 */
function cutsOf(token: string): (number | undefined)[] {
  const isPlain = /^[ -~]*$/.test(token);
  const cuts = [0];
  for (let at = 1; at <= token.length; at++) {
    if (!isPlain && /^[\p{M}\udc00-\udfff]/u.test(token.slice(at, at + 2))) continue;
    cuts[isPlain ? at : folded(token.slice(0, at)).length] = at;
  }
  return cuts;
}
