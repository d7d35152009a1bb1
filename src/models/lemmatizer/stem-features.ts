// What the speller weighs in choosing among a word's stems: the edit, the look of the lemma, and whether it is known.
import { hashOf, hashOfEnd, mix2, mix3 } from "../../text/forms/hashed.ts";
import { Grade } from "../../text/forms/known-words.ts";
import { attestationOf } from "./lexicon.ts";
import type { Speller } from "./speller.ts";
import { asksLists, type Stem } from "./stems.ts";
import { detailsOf, shapeOf, type TaggedWord } from "./tagged-word.ts";

/**
 * Fixed scores for the evidence of plain text and word lists, with which a treebank may share too few words to learn
 * them.
 */
const PRIOR = { frequency: 0.3, headword: 3, tail: 1, doubles: -2 };
/** A word of this frequency surely exists, so a higher frequency adds nothing to its prior. */
const SURE_FREQUENCY = 8;
/** The features at places 4 to 8 pair the edit with each of this many endings. */
const LONGEST_ENDING = 5;
/** The start and the end of the range of a stem's features that ask whether its lemma is a known word. */
export const WORD_FEATURES = [17, 29] as const;

/** Every stem is described in this one buffer. A speller that does not read endings has learnt only the first 27. */
const allFeatures = new Int32Array(36);
const withoutEndings = allFeatures.subarray(0, 27);

/** The stems of one word, and what their features share. */
export interface StemChoice {
  readonly speller: Speller;
  readonly word: TaggedWord;
  readonly stems: readonly Stem[];
  /** This views the features of the stem that `describeStem` was last given, of whichever word. */
  readonly features: Int32Array;
  readonly tag: number;
  readonly details: number;
  readonly shape: number;
  readonly opening: number;
  /** Each ending is a hash of the tag together with the word's last letter, its last two, and so on. */
  readonly endings: readonly number[];
  readonly frequencies: readonly number[];
  readonly ownFrequency: number;
  /** The highest frequency among the stems after the first. */
  readonly commonest: number;
  readonly hasListed: number;
  readonly asksLists: boolean;
}

/** In a compound it is the last part that inflects, and only the parts of one are counted in text. */
function frequencyOf({ words }: Speller, word: string, isLowerCase: boolean): number {
  const last = word.includes("-") ? word.slice(word.lastIndexOf("-") + 1) : word;
  const frequency = words.frequencyOf(last);
  // A name is no evidence for a word in lower case.
  return frequency > 1 && isLowerCase && words.factsOf(last).capitals === Grade.nearlyAlways ? 1 : frequency;
}

export function choiceAmong(speller: Speller, word: TaggedWord, stems: readonly Stem[]): StemChoice {
  const lower = stems[0].lemma;
  const tag = hashOf(word.tag);
  const endings: number[] = [];
  for (let length = 1; length <= LONGEST_ENDING; length++) endings.push(mix2(tag, hashOfEnd(lower, length)));
  const frequencies: number[] = [];
  let commonest = 0;
  let hasListed = 0;
  for (let place = 0; place < stems.length; place++) {
    frequencies.push(frequencyOf(speller, stems[place].lemma, lower === word.form));
    if (place > 0) commonest = Math.max(commonest, frequencies[place]);
    hasListed |= Number(stems[place].source === "list");
  }
  return {
    speller,
    word,
    stems,
    features: speller.data.readsEndings ? allFeatures : withoutEndings,
    tag,
    details: detailsOf(word),
    shape: shapeOf(word.form),
    opening: hashOf(lower.slice(0, 2)),
    endings,
    frequencies,
    ownFrequency: frequencyOf(speller, lower, false),
    commonest,
    hasListed,
    asksLists: asksLists(speller, word),
  };
}

/** A lemma that doubles its last letter before this ending is not the lemma of a word that does not. */
function isDoubling({ speller, word, stems }: StemChoice, lemma: string): boolean {
  const doubled = lemma + stems[0].lemma.slice(lemma.length - 1);
  return frequencyOf(speller, doubled, false) > 2 || speller.lexicon.listedFor(doubled, word.tag).includes(lemma);
}

/** Writes the features of the stem at `place`, and returns its prior. */
export function describeStem(choice: StemChoice, place: number): number {
  const { speller, word, stems, tag, details, endings, ownFrequency, commonest } = choice;
  const { lemma, id, source, tail } = stems[place];
  const frequency = choice.frequencies[place];
  const isSame = Number(place === 0);
  const isHeadword = Number(choice.asksLists && speller.lexicon.listedFor(lemma, word.tag).includes(lemma));
  const attested = attestationOf(speller.lexicon.witnessesOf(lemma, word.form), word.tag, null);
  const gain = Math.max(-3, Math.min(3, (frequency - ownFrequency + 1) >> 1));
  const kind = mix3(tag, isSame, Number(source === "cut"));
  const doubles = Number(place > 0 && source === "edit" && isDoubling(choice, lemma));
  const lastTwo = hashOfEnd(lemma, 2);
  const lastThree = hashOfEnd(lemma, 3);
  const f = allFeatures;
  // Which edit it is, and of what kind of word.
  f[0] = id;
  f[1] = mix2(id, tag);
  f[2] = mix3(id, tag, details);
  f[3] = mix3(id, tag, choice.opening);
  for (let at = 0; at < LONGEST_ENDING; at++) f[4 + at] = mix2(id, endings[at]);
  f[9] = mix3(id, endings[1], details);
  f[10] = mix3(id, endings[2], details);
  f[11] = mix2(kind, details);
  f[12] = mix2(kind, choice.shape);
  // What the lemma looks like, whichever edit made it.
  f[13] = mix2(tag, lastTwo);
  f[14] = mix2(tag, lastThree);
  f[15] = mix2(kind, Math.min(lemma.length, 5));
  f[16] = mix2(kind, Math.min(stems[0].lemma.length - lemma.length, 9));
  // Whether the lemma is a known word.
  f[17] = mix2(isSame, frequency >> 1);
  f[18] = mix3(isSame, Math.sign(frequency), Math.sign(ownFrequency));
  f[19] = mix3(kind, gain, Math.sign(frequency));
  f[20] = mix3(isSame, Math.min(commonest - frequency, 4), Math.sign(frequency));
  f[21] = mix3(kind, isHeadword, Math.sign(attested));
  f[22] = mix2(kind, doubles);
  f[23] = mix2(isSame, attested);
  f[24] = mix2(kind, attested);
  f[25] = mix3(kind, attested, details);
  f[26] = mix3(kind, choice.hasListed + Number(source === "list"), details);
  // The rest come with `readsEndings`. First, how long a known word the form ends in.
  f[27] = mix2(isSame, Math.min(tail, 8));
  f[28] = mix2(kind, Math.min(tail, 6));
  // Then, how the endings of the form and the lemma go together.
  f[29] = mix3(lastTwo, endings[0], details);
  f[30] = mix3(lastTwo, endings[1], details);
  f[31] = mix2(lastTwo, endings[2]);
  f[32] = mix2(tag, hashOfEnd(lemma, 1));
  f[33] = mix2(tag, hashOfEnd(lemma, 4));
  f[34] = mix2(tag, hashOfEnd(lemma, 5));
  f[35] = mix3(kind, details, lastThree);
  // The form itself surely exists, so leaving it unchanged gets the prior of the commonest other stem.
  const reality = Math.min(isSame ? commonest : frequency, SURE_FREQUENCY);
  const prior = PRIOR.frequency * reality + PRIOR.headword * isHeadword + PRIOR.tail * Math.sign(tail);
  return prior + PRIOR.doubles * doubles;
}
