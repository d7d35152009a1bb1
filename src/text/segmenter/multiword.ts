// Multiword tokens. Rules that were found in the treebank propose words for a token, and a classifier picks one or none.
import * as z from "zod";
import { hashOf, mix, type Scorer } from "../forms/hashed.ts";
import { memoized } from "../forms/memo.ts";
import { capitalized, plainSpelling } from "../forms/spelling.ts";

/**
 * A token that is `start` + a stem + `end` stands for the words `before`, the stem and `after`. Without a stem, the
 * token is `start` alone. All are in lower case.
 */
type Rule = [start: string, end: string, before: string[], after: string[], hasStem: boolean];

const wordsSchema = z.array(z.string().min(1));
const ruleSchema = z.tuple([z.string(), z.string(), wordsSchema, wordsSchema, z.boolean()]);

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

export function createProposer(ruleNames: readonly string[]): Proposer {
  const byEnds = new Map<string, { rule: Rule; id: number }[]>();
  const endLengths = new Map<string, [number, number]>();
  for (const name of ruleNames) {
    const rule = ruleSchema.parse(JSON.parse(name));
    const [start, end, , , hasStem] = rule;
    const key = hasStem ? `${start}\t${end}` : start;
    byEnds.set(key, [...(byEnds.get(key) ?? []), { rule, id: hashOf(name) }]);
    if (hasStem) endLengths.set(`${start.length} ${end.length}`, [start.length, end.length]);
  }

  const fitting = memoized((form) => {
    const token = folded(form);
    const splits = [...endLengths.values()].filter(([start, end]) => start + end < token.length);
    const keys = [
      token,
      ...splits.map(([start, end]) => `${token.slice(0, start)}\t${token.slice(token.length - end)}`),
    ];
    return keys
      .flatMap((key) => byEnds.get(key) ?? [])
      .flatMap(({ rule: [start, end, before, after, hasStem], id }) => {
        const stem = token.slice(start.length, token.length - end.length);
        if (/^[\p{M} ]| $/u.test(stem) || before.length + after.length + Number(hasStem) < 2) return [];
        const about = ["", token, stem.slice(-1), stem.slice(-2), stem.slice(-3), stem.slice(0, 2)].map(hashOf);
        const own = [...about, Number(form === form.toLowerCase())].map((feature) => mix(id, feature));
        return [{ words: hasStem ? [...before, stem, ...after] : before, own }];
      });
  });
  const neighbour = memoized((form) => [folded(form), folded(form).slice(-2)].map(hashOf));

  return (tokens, index) =>
    fitting(tokens[index]).map(({ words, own }) => {
      const [before, after] = [neighbour(tokens[index - 1] ?? ""), neighbour(tokens[index + 1] ?? "")];
      const features = new Int32Array(own.length + 5);
      features.set(own);
      for (let size = 0; size < 2; size++) {
        features[own.length + size] = mix(own[1], before[size]);
        features[own.length + 2 + size] = mix(own[1], after[size]);
      }
      features[own.length + 4] = mix(own[0], after[0]);
      return { words, features };
    });
}

export const areSameWords = ({ words }: Expansion, gold: readonly string[]): boolean =>
  words.length === gold.length && words.every((word, place) => word === folded(gold[place]));

/** The words of the best proposal, or null if the token is one word. `token` is spelt as in the text. */
export function expand(token: string, proposals: readonly Expansion[], score: Scorer): WordSpan[] | null {
  let [best, bestScore]: [string[] | null, number] = [null, 0];
  for (const { words, features } of proposals) {
    const own = score(features);
    if (own > bestScore) [best, bestScore] = [words, own];
  }
  return best && spansOf(token, best);
}

/** A word that the token spells out is cut from it, letter for letter. Any other follows the token's capitals. */
function spansOf(token: string, words: readonly string[]): WordSpan[] {
  const isUpper = token.length > 1 && token === token.toUpperCase() && token !== token.toLowerCase();
  const isCapital = token !== token.toLowerCase() && token === capitalized(token);
  const tiles = words.join("") === folded(token);
  const cuts = cutsOf(token);
  let next = 0;
  return words.map((word, place) => {
    const at = folded(token).indexOf(word, next);
    const [start, end] = [cuts.get(at), cuts.get(at + word.length)];
    // "a" + "a" for "à" must not take the token's letters, so a short word counts only if all are spelt out.
    if (at >= 0 && start !== undefined && end !== undefined && (tiles || word.length > 1)) {
      next = at + word.length;
      return { form: token.slice(start, end), start, end };
    }
    const form = isUpper ? word.toUpperCase() : isCapital && place === 0 ? capitalized(word) : word;
    return { form, start: 0, end: token.length };
  });
}

/**
 * Maps each place in the folded token to the same place in the token, leaving out those that would part a letter from
 * its accent.
 */
function cutsOf(token: string): Map<number, number> {
  const isPlain = /^[ -~]*$/.test(token);
  const cuts = new Map([[0, 0]]);
  for (let at = 1; at <= token.length; at++) {
    if (!isPlain && /^[\p{M}\udc00-\udfff]/u.test(token.slice(at, at + 2))) continue;
    cuts.set(isPlain ? at : folded(token.slice(0, at)).length, at);
  }
  return cuts;
}
