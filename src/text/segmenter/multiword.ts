// Multiword tokens. Rules that were found in the treebank propose words for a token, and a classifier picks one or none.
import * as z from "zod";
import { memoized } from "../../document/strings.ts";
import { hashOf, hashOfEnd, mix, mix2, mix3 } from "../forms/hashed.ts";
import { hasCapital } from "../forms/known-words.ts";
import { capitalized, plainSpelling } from "../forms/spelling.ts";
import { formAt } from "./breaks.ts";
import { EVIDENCE_FEATURES, isSurelyWhole, type WordEvidence, writeEvidenceFeatures } from "./word-evidence.ts";

/**
 * A token that is `start` + a stem + `end` stands for the words `before`, the stem and `after`. Without a stem, the
 * token is `start` alone. All are in lower case.
 */
export type ExpansionRule = [start: string, end: string, before: string[], after: string[], hasStem: boolean];

const isText = (value: unknown): boolean => typeof value === "string";
const areWords = (value: unknown): boolean => Array.isArray(value) && value.every((word) => word && isText(word));
const RULE_PARTS = [isText, isText, areWords, areWords, (value: unknown): boolean => typeof value === "boolean"];
// This would be the only `z.tuple` that a parser needs, and would add 2 KB to every browser's bundle.
const ruleSchema = z.custom<ExpansionRule>(
  (rule) => Array.isArray(rule) && rule.length === RULE_PARTS.length && RULE_PARTS.every((fits, at) => fits(rule[at])),
);

/** A word of a token. `start` and `end` are its place in the token, or the whole token if it is not spelt there. */
export interface WordSpan {
  form: string;
  start: number;
  end: number;
}

export interface Expansion {
  words: string[];
  /** The words around the stem, with a hyphen on the side of the stem. A rule for one token has none. */
  affixes: readonly string[];
  features: Int32Array;
}

/** Scores a proposal. Leaving the token whole scores 0. */
export type Rating = (proposal: Expansion) => number;

export const folded = (form: string): string => plainSpelling(form).toLowerCase();

/** The result has the same length. The tilde of ñ is no accent. */
export const withoutAccents = (word: string): string =>
  word.replace(/[^\0-\x7f]/g, (letter) =>
    /^.[\u0300-\u0302]$/.test(letter.normalize("NFD")) ? letter.normalize("NFD")[0] : letter,
  );

/** Whether an apostrophe, a hyphen or the like shows where an affix lies. Such an affix goes with any stem. */
export const isMarked = (spelling: string): boolean => /[^\p{L}\p{M}]/u.test(spelling);

/** The endings that the rules cut from a stem, where an apostrophe or a hyphen marks them. */
export const cliticsOf = (ruleNames: readonly string[]): string[] =>
  ruleNames.flatMap((name) => {
    const [start, end, , , hasStem]: ExpansionRule = JSON.parse(name);
    return hasStem && start === "" && /['-]\p{L}/u.test(end) ? end : [];
  });

/** What the rules propose for one of a run of tokens. Training may give other `evidence` than the model's. */
export type Proposer = (tokens: readonly string[], index: number, evidence?: WordEvidence) => Expansion[];

interface KnownRule {
  start: string;
  end: string;
  before: string[];
  after: string[];
  hasStem: boolean;
  affixes: string[];
  needsEvidence: boolean;
  id: number;
}

const lengthsOf = ({ start, end }: KnownRule): string => `${start.length} ${end.length}`;

/** With `dropsAccents`, a stem may also be proposed without the accent that its affixes gave it. */
export function createProposer(ruleNames: readonly string[], dropsAccents = false, known?: WordEvidence): Proposer {
  const byToken = new Map<string, KnownRule[]>();
  const byLengths = new Map<string, KnownRule[]>();
  for (const name of ruleNames) {
    const [start, end, before, after, hasStem] = ruleSchema.parse(JSON.parse(name));
    const affixes = hasStem ? [...before.map((word) => `${word}-`), ...after.map((word) => `-${word}`)] : [];
    const needsEvidence = hasStem && !isMarked(start + end);
    const rule = { start, end, before, after, hasStem, affixes, needsEvidence, id: hashOf(name) };
    const [groups, key] = hasStem ? [byLengths, lengthsOf(rule)] : [byToken, start];
    groups.set(key, [...(groups.get(key) ?? []), rule]);
  }
  const withStems = [...byLengths.values()].flat();
  const endingIn = memoized((last) => withStems.filter(({ end }) => end === "" || end.endsWith(last)));

  return (tokens, index, evidence = known) => {
    const proposals: Expansion[] = [];
    if (ruleNames.length === 0) return proposals;
    const token = folded(tokens[index]);
    const site: Site = { token, tokens, index, evidence };
    const own = byToken.get(token);
    if (own) for (const rule of own) addProposal(proposals, rule, "", site);
    for (const rule of endingIn(token.slice(-1))) {
      const { start, end } = rule;
      if (start.length + end.length >= token.length || !token.endsWith(end) || !token.startsWith(start)) continue;
      if (evidence && rule.needsEvidence && isSurelyWhole(evidence, token)) continue;
      const stem = token.slice(start.length, token.length - end.length);
      addProposal(proposals, rule, stem, site);
      if (dropsAccents && withoutAccents(stem) !== stem) addProposal(proposals, rule, withoutAccents(stem), site);
    }
    return proposals;
  };
}

/** `token` is the folded form of the token at `index`. */
interface Site {
  token: string;
  tokens: readonly string[];
  index: number;
  evidence: WordEvidence | undefined;
}

const SPELLING_FEATURES = 12;
const CONTEXT_FEATURES = 5;

function addProposal(to: Expansion[], rule: KnownRule, stem: string, { token, tokens, index, evidence }: Site): void {
  const { before, after, hasStem, needsEvidence } = rule;
  if (/^[\p{M} ]| $/u.test(stem) || before.length + after.length + Number(hasStem) < 2) return;
  const isRespelt = Number(!token.includes(stem));
  const id = rule.id + isRespelt;
  const previous = folded(formAt(tokens, index - 1));
  const next = folded(formAt(tokens, index + 1));
  const features = new Int32Array(
    SPELLING_FEATURES + (evidence ? CONTEXT_FEATURES + Number(needsEvidence) * EVIDENCE_FEATURES : 0),
  );
  features[0] = mix(id, hashOf(""));
  features[1] = mix(id, hashOf(token));
  for (let length = 1; length <= 3; length++) features[1 + length] = mix(id, hashOfEnd(stem, length));
  features[5] = mix(id, hashOf(stem.slice(0, 2)));
  features[6] = mix(id, Number(tokens[index] === tokens[index].toLowerCase()));
  features[7] = mix(features[1], hashOf(previous));
  features[8] = mix(features[1], hashOfEnd(previous, 2));
  features[9] = mix(features[1], hashOf(next));
  features[10] = mix(features[1], hashOfEnd(next, 2));
  features[11] = mix(features[0], hashOf(next));
  if (evidence) {
    // French "des" is an article after a verb, and "de les" after a noun. A capital inside a sentence marks a name.
    const [left, right] = [evidence.tagsOf(previous), evidence.tagsOf(next)];
    const isName = hasCapital(tokens[index]) && /[\p{L},]$/u.test(previous);
    features[12] = mix(id, left);
    features[13] = mix(id, right);
    features[14] = mix(features[12], hashOfEnd(previous, 2));
    features[15] = mix(features[12], right);
    features[16] = mix2(Number(hasStem), Number(isName));
  }
  if (evidence && needsEvidence) {
    const kind = mix3(Math.sign(before.length), Math.sign(after.length), isRespelt);
    writeEvidenceFeatures(features.subarray(SPELLING_FEATURES + CONTEXT_FEATURES), evidence, token, stem, id, kind);
  }
  to.push({ words: hasStem ? [...before, stem, ...after] : before, affixes: rule.affixes, features });
}

/** Blanks the features that name the letters of the token or its neighbours, if there is other evidence to go by. */
export const withoutSpelling = (features: Int32Array): Int32Array =>
  features.length > SPELLING_FEATURES + CONTEXT_FEATURES ? features.slice().fill(0, 1, SPELLING_FEATURES) : features;

export const areSameWords = ({ words }: Expansion, gold: readonly string[]): boolean =>
  words.length === gold.length && words.every((word, place) => word === folded(gold[place]));

/** Null means that the token is one word. */
export function bestOf(proposals: readonly Expansion[], rate: Rating): Expansion | null {
  let best: Expansion | null = null;
  let bestScore = 0;
  for (const proposal of proposals) {
    const score = rate(proposal);
    if (score <= bestScore) continue;
    best = proposal;
    bestScore = score;
  }
  return best;
}

/** A word that the token spells out is cut from it, letter for letter. Any other follows the token's capitals. */
export function spansOf(token: string, words: readonly string[], fold: (form: string) => string): WordSpan[] {
  const whole = fold(token);
  const tiles = words.join("") === whole;
  const cuts = cutsOf(token, fold);
  let next = 0;
  return Array.from(words, (word, place) => {
    const isSpelt = whole.includes(word, next);
    const at = (isSpelt ? whole : withoutAccents(whole)).indexOf(word, next);
    const start = cuts[at];
    const end = cuts[at + word.length];
    // "a" + "a" for "à" must not take the token's letters, so a short word counts only if all are spelt out.
    const isFound = at >= 0 && start !== undefined && end !== undefined && (tiles || word.length > 1);
    if (isFound) next = at + word.length;
    if (isFound && isSpelt) return { form: token.slice(start, end), start, end };
    const isCased = token !== token.toLowerCase();
    const isUpper = isCased && token.length > 1 && token === token.toUpperCase();
    const isCapital = isCased && token === capitalized(token);
    const form = isUpper ? word.toUpperCase() : isCapital && place === 0 ? capitalized(word) : word;
    return isFound ? { form, start, end } : { form, start: 0, end: token.length };
  });
}

/**
 * Maps each place in the folded token to the same place in the token, leaving out those that would part a letter from
 * its accent.
 */
function cutsOf(token: string, fold: (form: string) => string): (number | undefined)[] {
  const isPlain = /^[ -~]*$/.test(token);
  const cuts = [0];
  for (let at = 1; at <= token.length; at++) {
    if (!isPlain && /^[\p{M}\udc00-\udfff]/u.test(token.slice(at, at + 2))) continue;
    cuts[isPlain ? at : fold(token.slice(0, at)).length] = at;
  }
  return cuts;
}
