// What the treebank, the lexicon and the plain text say of a token and of its stem. A token is split only if its stem is
// a word that takes such affixes, and the whole is not a likelier word.
import { type Automaton, automatonOf, finderIn, linesOf, Walker } from "../forms/automaton.ts";
import { hashOf, hashOfEnd, mix, mix2, mix3 } from "../forms/hashed.ts";
import { Grade, type WordFinder } from "../forms/known-words.ts";

/** How often the treebank has a word as a token by itself, as a multiword token, and as a word inside one. */
export interface Uses {
  alone: number;
  split: number;
  inside: number;
}

/** Counts go up to this, so that two are left when training leaves out the use that it is learning. */
const MAX_USES = 3;
const UNUSED: Uses = { alone: 0, split: 0, inside: 0 };

const usesIn = ([alone, split, inside]: string): Uses => ({ alone: +alone, split: +split, inside: +inside });

/** The counts are added to any that are `known`. Only words of letters are kept, so the table holds no address. */
export function tableOfUses(
  tokens: Iterable<{ form: string; words?: readonly string[] }>,
  known?: Automaton,
): Automaton {
  const lines = known ? linesOf(known).map((line) => line.split("\t")) : [];
  const byWord = new Map(lines.map(([word, counts]) => [word, usesIn(counts)]));
  function count(word: string, kind: keyof Uses): void {
    const uses = byWord.get(word) ?? { ...UNUSED };
    uses[kind] = Math.min(MAX_USES, uses[kind] + 1);
    if (/^[\p{L}\p{M}'-]{1,40}$/u.test(word)) byWord.set(word, uses);
  }
  for (const { form, words } of tokens) {
    count(form, words ? "split" : "alone");
    for (const word of words ?? []) count(word, "inside");
  }
  return automatonOf(Array.from(byWord, ([word, { alone, split, inside }]) => `${word}\t${alone}${split}${inside}`));
}

/** What is known of a word. Each method takes its word in lower case. */
export interface WordEvidence {
  usesOf(word: string): Uses;
  /** A hash of the tags under which the lexicon has the word, or 0. */
  tagsOf(word: string): number;
  /** The word that a stem stands for. It may have lost its ending to an affix, as "vedere" has in "vederlo". */
  wordOf(stem: string): string;
  frequencyOf(word: string): number;
  /** Whether the plain text mostly gives the word a capital inside a sentence. */
  isName(word: string): boolean;
}

/** Gives a hash of the tags of each form, or 0. `listed` is the lemmatizer's lexicon, in which a tag follows each form. */
export function tagsIn(listed: Automaton): Walker<number> {
  return new Walker(listed, (rests) => {
    const tags = new Set(rests.map((rest) => rest.slice(0, rest.indexOf("\t"))));
    return tags.size === 0 ? 0 : hashOf([...tags].join());
  });
}

export function evidenceFrom(
  uses: Automaton,
  lostEnding: string,
  lexicon: Walker<number> | undefined,
  words: WordFinder,
): WordEvidence {
  const findUses = finderIn(uses, usesIn);
  const tagsOf = (word: string): number => lexicon?.lookUp(word) ?? 0;
  return {
    usesOf: (word) => findUses(word)[0] ?? UNUSED,
    tagsOf,
    wordOf: (stem) => (lostEnding && tagsOf(stem + lostEnding) ? stem + lostEnding : stem),
    frequencyOf: words.frequencyOf,
    isName: (word) => words.factsOf(word).capitals >= Grade.mostly,
  };
}

/** The evidence without one use of a token. Learning from that use then shows what to make of tokens that are new. */
export function withoutUse(
  evidence: WordEvidence,
  token: string,
  words: readonly string[] | undefined,
  isUnlisted: boolean,
): WordEvidence {
  function usesOf(word: string): Uses {
    const { alone, split, inside } = evidence.usesOf(word);
    return {
      alone: alone - Number(word === token && !words),
      split: split - Number(word === token && !!words),
      inside: inside - Number(words?.includes(word) ?? false),
    };
  }
  return { ...evidence, usesOf, tagsOf: (word) => (isUnlisted && word === token ? 0 : evidence.tagsOf(word)) };
}

/** Whether a token is a name or a word of the treebank or the lexicon, and has never been seen split. */
export function isSurelyWhole({ usesOf, tagsOf, isName }: WordEvidence, token: string): boolean {
  const { alone, split } = usesOf(token);
  return split <= 0 && (alone > 0 || tagsOf(token) !== 0 || isName(token));
}

export const EVIDENCE_FEATURES = 12;

const level = (count: number): number => Math.max(0, Math.min(count, MAX_USES - 1));

/**
 * Fills `f` for a split of `token` around `stem`. `rule` is the hash of the rule, and `kind` is shared by all rules of one
 * form, so that what common affixes show also serves the rare ones.
 */
export function writeEvidenceFeatures(
  f: Int32Array,
  { usesOf, tagsOf, wordOf, frequencyOf }: WordEvidence,
  token: string,
  stem: string,
  rule: number,
  kind: number,
): void {
  const word = wordOf(stem);
  const [ofToken, ofStem] = [usesOf(token), usesOf(stem)];
  const whole = mix2(level(ofToken.alone), level(ofToken.split));
  const known = mix2(level(usesOf(word).alone), level(ofStem.inside));
  const [tags, frequency] = [tagsOf(word), frequencyOf(word)];
  const gain = Math.max(-2, Math.min(4, (frequency - frequencyOf(token)) >> 1));
  const isKnown = Number(tags !== 0 || ofStem.alone + ofStem.inside > 0);
  f[0] = whole;
  f[1] = mix2(kind, known);
  f[2] = mix2(kind, tags);
  f[3] = mix2(isKnown, Math.sign(frequency));
  f[4] = mix3(isKnown, gain, Math.sign(frequencyOf(token)));
  f[5] = mix2(rule, isKnown);
  f[6] = mix3(kind, isKnown, Math.min(stem.length, 6));
  f[7] = mix(mix2(isKnown, tags), hashOfEnd(stem, 1));
  f[8] = mix(mix2(kind, isKnown), hashOfEnd(stem, 2));
  f[9] = hashOf(stem);
  f[10] = mix2(kind, hashOf(stem.slice(0, 1)));
  f[11] = mix2(tags, isKnown);
}
