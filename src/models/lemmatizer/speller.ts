// The lemma of a word that the treebank lacks, from its spelling and tags. One linear model chooses among the word's
// listed lemmas, or else an edit of the word in lower case, favouring real words. Then it chooses how that is written.

import * as z from "zod";
import { languageCode } from "../../document/setting-types.ts";
import { memoized } from "../../document/strings.ts";
import type { Matrix } from "../../nn/matrix.ts";
import { hashOf, mix, mix2, mix3 } from "../../text/forms/hashed.ts";
import { findIn, Grade, type KnownWords, Stop, type WordFinder } from "../../text/forms/known-words.ts";
import { byUnit } from "../../text/forms/memo.ts";
import { type Casing, casingOf } from "../../text/forms/spelling.ts";
import { labelList, wordList } from "../../text/forms/vocabulary.ts";
import { keyOfLemma, type Part, splitsOf } from "./compounds.ts";
import { type EditIndex, editsEnding, indexEdits } from "./edit-index.ts";
import { applyRule } from "./edits.ts";
import type { Lexicon, Witness } from "./lexicon.ts";
import { bestOption, type Option } from "./options.ts";

/** `tag` is the UPOS. A column that the model lacks is `_`. */
export type TaggedWord = Record<"form" | "tag" | "xpos" | "feats", string>;

export const featureKeysOf = ({ tag, xpos, feats }: TaggedWord): string[] =>
  `${xpos}|${feats}`.split("|").map((feature) => `${tag}\t${feature}`);

export const spellerData = z.object({
  /** The edits that the speller chooses among. */
  edits: wordList(),
  /** Each of these is a tag, a tab, and a feature or part of an XPOS. The word lists are not asked about a word that has both. */
  unlisted: labelList(),
  /** Whether the weights have learnt the features of a form's ending: the known word that it is, and how it pairs with a lemma's. */
  readsEndings: z.boolean(),
  /** The language whose capitals the lemmas follow, if they are not Unicode's default ones. */
  language: languageCode.optional(),
  /** What stands between the parts of a compound's lemma, if anything does. */
  joiner: z.string().min(1).optional(),
});
type SpellerData = z.infer<typeof spellerData>;

/** What an edit makes of a word in lower case. */
export interface Stem {
  lemma: string;
  /** This hash stands for the edit in features. */
  id: number;
  /** The lemma with the word's own capitals. */
  kept: string | null;
  source: "edit" | "cut" | "list";
  /** The length of the longest known word that the word ends in and that gives it this lemma, or 0. */
  tail: number;
}

export interface Spelling extends Option {
  spelling: string;
}

/** What the features of all the stems of one word share. The first stem is the word itself, in lower case. */
interface StemContext {
  readonly word: TaggedWord;
  readonly lower: string;
  readonly tag: number;
  readonly details: number;
  readonly shape: number;
  readonly opening: number;
  /** Each ending is a hash of the tag together with the word's last letter, its last two, and so on. */
  readonly endings: readonly number[];
  readonly ownFrequency: number;
  /** The highest frequency among the other stems. */
  readonly commonest: number;
  readonly hasListed: number;
  readonly asksLists: boolean;
}

/**
 * Fixed scores for the evidence of plain text and word lists, with which a treebank may share too few words to learn
 * them.
 */
const PRIOR = { frequency: 0.3, headword: 3, tail: 1, doubles: -2, kept: 2 };
/**
 * The weights overfit the endings of the treebank's words, so on other words the priors of a stem count this much more.
 */
const TRUST = 2;
/** A word of this frequency surely exists, so a higher frequency adds nothing to its prior. */
const SURE_FREQUENCY = 8;
const MAX_STEM_LENGTH = 20;
/** A shorter word ends many others by chance. */
const SHORTEST_TAIL = 4;
/** The start and the end of the range of a stem's features that ask whether its lemma is a known word. */
export const WORD_FEATURES = [17, 29] as const;
const LONGEST_ENDING = 5;

const [SMALL, CAPITAL, DIGIT, MARK] = [0, 1, 2, 3];
const kindOf = byUnit((unit) =>
  /\p{Ll}/u.test(unit) ? SMALL : /\p{Lu}/u.test(unit) ? CAPITAL : /\p{N}/u.test(unit) ? DIGIT : MARK,
);

/** The first few runs of small letters, capitals and digits, and the marks between them. Two capitals differ from one. */
function shapeOf(word: string): number {
  let shape = 0;
  for (let at = 0, runs = 0, previous = MARK, repeats = 0; at < word.length && runs < 5; at++) {
    const unit = word.charCodeAt(at);
    const kind = kindOf(unit);
    repeats = kind !== MARK && kind === previous ? repeats + 1 : 0;
    previous = kind;
    if (repeats > (kind === CAPITAL ? 1 : 0)) continue;
    shape = mix(shape, kind === MARK ? unit + 3 : kind + 1);
    runs++;
  }
  return shape;
}

const hashOfTag = memoized(hashOf, 10_000, 300);
const detailsOf = ({ xpos, feats }: TaggedWord): number => mix2(hashOfTag(xpos), hashOfTag(feats));

/** Gives 2 if the treebank has the lemma with the word's tag, 1 if only with another tag, and otherwise 0. */
function attestationOf(witnesses: readonly Witness[], word: TaggedWord, spelling: string | null): number {
  let level = 0;
  for (let at = 0; at < witnesses.length; at++) {
    const { tag, lemma } = witnesses[at];
    if (spelling === null || spelling === lemma) level = Math.max(level, tag === word.tag ? 2 : 1);
  }
  return level;
}

function placeOf(lemma: string, stems: readonly Stem[]): number {
  let place = 0;
  while (place < stems.length && stems[place].lemma !== lemma) place++;
  return place;
}

function addOnce(spellings: string[], spelling: string): void {
  if (!spellings.includes(spelling)) spellings.push(spelling);
}

/** The first two features ask what is known, and the rest how the endings of the form and the lemma go together. */
function endingFeatures(context: StemContext, lemma: string, tail: number, isSame: number, kind: number): number[] {
  const { tag, details, endings } = context;
  const ending = hashOf(lemma.slice(-2));
  return [
    mix2(isSame, Math.min(tail, 8)),
    mix2(kind, Math.min(tail, 6)),
    mix3(ending, endings[0], details),
    mix3(ending, endings[1], details),
    mix2(ending, endings[2]),
    mix2(tag, hashOf(lemma.slice(-1))),
    mix2(tag, hashOf(lemma.slice(-4))),
    mix2(tag, hashOf(lemma.slice(-5))),
    mix3(kind, details, hashOf(lemma.slice(-3))),
  ];
}

/** Some treebanks write the lemma of 1,000 without its comma. */
const ungrouped = (word: string): string => (word.includes(",") ? word.replace(/(?<=\d),(?=\d{3})/g, "") : word);

/** Proposes the stems of a word and the spellings of a stem, with the features by which `spellLemma` chooses. */
export class Speller {
  private readonly edits: EditIndex;
  private readonly lexicon: Lexicon;
  private readonly words: WordFinder;
  private readonly casing: Casing;
  private readonly data: SpellerData;
  readonly keyOf: (lemma: string) => string;

  constructor(data: SpellerData, lexicon: Lexicon, knownWords: KnownWords | undefined) {
    this.edits = indexEdits(data.edits);
    this.lexicon = lexicon;
    this.words = findIn(knownWords);
    this.casing = casingOf(data.language);
    this.data = data;
    this.keyOf = keyOfLemma(data);
  }

  stemsOf(word: TaggedWord): Stem[] {
    const { form, tag } = word;
    const lower = this.casing.lower(form);
    const stems: Stem[] = [{ lemma: lower, id: 0, kept: form, source: "edit", tail: 0 }];
    // An abbreviation has lost the ending that an edit would change, and a symbol never had one.
    const isAbbreviation = form.endsWith(".") || this.words.stopAfter(form) >= Stop.abbreviation;
    const edits = isAbbreviation || !/[\p{L}\p{N}]/u.test(form) ? [] : editsEnding(this.edits, tag, lower);
    for (let at = 0; at < edits.length; at++) {
      const { rule, id } = edits[at];
      const lemma = applyRule(rule, lower, lower);
      if (lemma === null || placeOf(lemma, stems) < stems.length) continue;
      // A capital stays at the start of a word that gains letters there.
      const gains = rule[1] === "" && rule[2] !== "";
      const kept = form === lower ? lemma : gains ? this.casing.capitalized(lemma) : applyRule(rule, form, lower);
      stems.push({ lemma, id, kept, source: "edit", tail: 0 });
    }
    if (this.edits.tagsWithCuts.has(tag)) this.addCuts(word, stems);
    if (!this.asksLists(word)) return stems;
    const listed = this.lexicon.listedFor(lower, tag);
    if (listed.length > 0) this.addListed(listed, stems);
    else if (this.data.readsEndings && this.edits.byTag.has(tag)) this.addTails(word, stems);
    return stems;
  }

  private asksLists(word: TaggedWord): boolean {
    const { unlisted } = this.data;
    return unlisted.length === 0 || !featureKeysOf(word).some((key) => unlisted.includes(key));
  }

  /** Where endings pile up, no edit may cover them all, but the word can still begin with a known lemma. */
  private addCuts(word: TaggedWord, stems: Stem[]): void {
    const lower = stems[0].lemma;
    for (let length = 2; length < Math.min(lower.length, MAX_STEM_LENGTH); length++) {
      const lemma = lower.slice(0, length);
      if (placeOf(lemma, stems) < stems.length || this.attested(lemma, word) < 2) continue;
      const id = hashOf(lower.slice(length, length + 2));
      stems.push({ lemma, id, kept: word.form.slice(0, length), source: "cut", tail: 0 });
    }
  }

  private addTails({ form, tag }: TaggedWord, stems: Stem[]): void {
    const lower = stems[0].lemma;
    for (let tail = Math.min(lower.length - 2, MAX_STEM_LENGTH); tail >= SHORTEST_TAIL; tail--) {
      const known = lower.slice(-tail);
      const listed = this.lexicon.listedFor(known, tag);
      const lemmas = listed.length > 0 ? listed : this.lexicon.lemmasOf(known, tag);
      for (const own of lemmas) {
        const ending = this.keyOf(own);
        const [lemma, kept] = [lower.slice(0, -tail) + ending, form.slice(0, -tail) + ending];
        const place = placeOf(lemma, stems);
        stems[place] ??= { lemma, id: 1, kept, source: "edit", tail };
        stems[place].tail = tail;
      }
      if (lemmas.length > 0) return;
    }
  }

  private attested(lemma: string, word: TaggedWord): number {
    return attestationOf(this.lexicon.witnessesOf(lemma, word.form), word, null);
  }

  private addListed(listed: readonly string[], stems: Stem[]): void {
    for (const kept of listed) {
      const lemma = this.casing.lower(kept);
      const place = placeOf(lemma, stems);
      stems[place] = { lemma, id: place < stems.length ? stems[place].id : 1, kept, source: "list", tail: 0 };
    }
  }

  /** In a compound it is the last part that inflects, and only the parts of one are counted in text. */
  private frequencyOf(word: string, isLowerCase: boolean): number {
    const { frequency, capitals } = this.words.factsOf(
      word.includes("-") ? word.slice(word.lastIndexOf("-") + 1) : word,
    );
    // A name is no evidence for a word in lower case.
    return isLowerCase && capitals === Grade.nearlyAlways ? Math.min(frequency, 1) : frequency;
  }

  optionsOfStems(word: TaggedWord, stems: readonly Stem[]): Option[] {
    const lower = stems[0].lemma;
    const tag = hashOfTag(word.tag);
    const endings: number[] = [];
    for (let length = 1; length <= LONGEST_ENDING; length++) endings.push(mix2(tag, hashOf(lower.slice(-length))));
    const frequencies: number[] = [];
    let commonest = 0;
    let hasListed = 0;
    for (let place = 0; place < stems.length; place++) {
      frequencies.push(this.frequencyOf(stems[place].lemma, lower === word.form));
      if (place > 0) commonest = Math.max(commonest, frequencies[place]);
      hasListed |= Number(stems[place].source === "list");
    }
    const context: StemContext = {
      word,
      lower,
      tag,
      details: detailsOf(word),
      shape: shapeOf(word.form),
      opening: hashOf(lower.slice(0, 2)),
      endings,
      ownFrequency: this.frequencyOf(lower, false),
      commonest,
      hasListed,
      asksLists: this.asksLists(word),
    };
    const options: Option[] = [];
    for (let place = 0; place < stems.length; place++)
      options.push(this.optionOfStem(context, stems[place], Number(place === 0), frequencies[place]));
    return options;
  }

  /** A lemma that doubles its last letter before this ending is not the lemma of a word that does not. */
  private doubles(lemma: string, { word, lower }: StemContext): boolean {
    const doubled = lemma + lower.slice(lemma.length - 1);
    return this.frequencyOf(doubled, false) > 2 || this.lexicon.listedFor(doubled, word.tag).includes(lemma);
  }

  private optionOfStem(
    context: StemContext,
    { lemma, id, source, tail }: Stem,
    isSame: number,
    frequency: number,
  ): Option {
    const { word, lower, tag, details, shape, opening, endings, ownFrequency, commonest, hasListed } = context;
    const isHeadword = Number(context.asksLists && this.lexicon.listedFor(lemma, word.tag).includes(lemma));
    const attested = this.attested(lemma, word);
    const gain = Math.max(-3, Math.min(3, (frequency - ownFrequency + 1) >> 1));
    const kind = mix3(tag, isSame, Number(source === "cut"));
    const doubles = Number(isSame === 0 && source === "edit" && this.doubles(lemma, context));
    const features = [
      id,
      mix2(id, tag),
      mix3(id, tag, details),
      mix3(id, tag, opening),
      mix2(id, endings[0]),
      mix2(id, endings[1]),
      mix2(id, endings[2]),
      mix2(id, endings[3]),
      mix2(id, endings[4]),
      mix3(id, endings[1], details),
      mix3(id, endings[2], details),
      mix2(kind, details),
      mix2(kind, shape),
      // What the lemma looks like, whichever edit made it.
      mix2(tag, hashOf(lemma.slice(-2))),
      mix2(tag, hashOf(lemma.slice(-3))),
      mix2(kind, Math.min(lemma.length, 5)),
      mix2(kind, Math.min(lower.length - lemma.length, 9)),
      // Whether the lemma is a known word.
      mix2(isSame, frequency >> 1),
      mix3(isSame, Math.sign(frequency), Math.sign(ownFrequency)),
      mix3(kind, gain, Math.sign(frequency)),
      mix3(isSame, Math.min(commonest - frequency, 4), Math.sign(frequency)),
      mix3(kind, isHeadword, Math.sign(attested)),
      mix2(kind, doubles),
      mix2(isSame, attested),
      mix2(kind, attested),
      mix3(kind, attested, details),
      mix3(kind, hasListed + Number(source === "list"), details),
    ];
    if (this.data.readsEndings) features.push(...endingFeatures(context, lemma, tail, isSame, kind));
    // The form itself surely exists, so leaving it unchanged gets the prior of the commonest other stem.
    const reality = Math.min(isSame ? commonest : frequency, SURE_FREQUENCY);
    const prior = PRIOR.frequency * reality + PRIOR.headword * isHeadword + PRIOR.tail * Math.sign(tail);
    return { features, prior: prior + PRIOR.doubles * doubles };
  }

  /** The ways of writing a stem: its capitals, and the marks between its parts. */
  spellingsOf(word: TaggedWord, stem: Stem): Spelling[] {
    const { lemma, kept, source } = stem;
    const witnesses = this.lexicon.witnessesOf(lemma, word.form);
    const spellings = [kept ?? lemma];
    // A listed lemma with capitals is written as it is listed. Any other stem may gain or lose capitals.
    if (source !== "list" || kept === lemma) {
      addOnce(spellings, lemma);
      addOnce(spellings, this.casing.capitalized(lemma));
      addOnce(spellings, this.casing.upper(lemma));
      addOnce(spellings, ungrouped(lemma));
      for (let at = 0; at < witnesses.length; at++) addOnce(spellings, witnesses[at].lemma);
    }
    const options: Spelling[] = [];
    for (let at = 0; at < spellings.length; at++)
      options.push(this.optionOfSpelling(word, stem, witnesses, spellings[at]));
    if (this.data.joiner === undefined || witnesses.length > 0) return options;
    const splits = splitsOf(lemma, hashOfTag(word.tag), this.data.joiner, (letters) => this.partOf(letters, word));
    for (const { spelling, features } of splits) {
      // A compound has the capitals that its lemma would have as one word.
      for (const whole of options.slice(0, spellings.length)) {
        const cased = whole.spelling === lemma ? spelling : this.casing.capitalized(spelling);
        if (whole.spelling === lemma || whole.spelling === this.casing.capitalized(lemma))
          options.push({ spelling: cased, features: whole.features.concat(features), prior: whole.prior });
      }
    }
    return options;
  }

  private partOf(letters: string, { form, tag }: TaggedWord): Part {
    const witnesses = this.lexicon.witnessesOf(letters, form);
    const own = witnesses.find((witness) => witness.tag === tag);
    const isListed = this.lexicon.listedFor(letters, tag).some((lemma) => this.casing.lower(lemma) === letters);
    const isForm = this.lexicon.lemmasOf(letters, tag).length > 0 || this.words.factsOf(letters).frequency > 4;
    const level = own ? 4 : isListed ? 3 : witnesses.length > 0 ? 2 : Number(isForm);
    return { spelling: own ? this.casing.lower(own.lemma) : letters, level };
  }

  private optionOfSpelling(word: TaggedWord, stem: Stem, witnesses: readonly Witness[], spelling: string): Spelling {
    const { lemma, kept } = stem;
    const tag = hashOfTag(word.tag);
    const shape = shapeOf(word.form);
    const { capitals } = this.words.factsOf(lemma);
    const attested = attestationOf(witnesses, word, spelling);
    const ownShape = shapeOf(spelling);
    const own = mix2(tag, ownShape);
    const isKept = Number(spelling === kept);
    const change = mix2(own, shape);
    const features = [
      mix2(tag, isKept),
      mix3(tag, isKept, Number(spelling === lemma)),
      mix2(tag, Number(spelling.length < lemma.length)),
      own,
      change,
      mix2(change, detailsOf(word)),
      mix2(change, Math.min(lemma.length, 6)),
      mix2(change, hashOf(lemma.slice(-2))),
      mix2(ownShape, capitals),
      mix3(ownShape, shape, capitals),
      mix2(own, capitals),
      mix2(change, capitals),
      mix2(tag, attested),
      mix2(change, attested),
    ];
    return { spelling, features, prior: PRIOR.kept * isKept };
  }
}

export const isListed = ({ source }: Stem): boolean => source === "list";

/** The best of the stems that `fit`, if any does. */
function bestStem(
  speller: Speller,
  table: Matrix,
  word: TaggedWord,
  stems: readonly Stem[],
  fits: (stem: Stem) => boolean,
): Stem | undefined {
  const fitting = stems.filter(fits);
  if (fitting.length < 2) return fitting[0];
  const options = speller.optionsOfStems(word, stems).filter((_, place) => fits(stems[place]));
  return fitting[bestOption(table, options, TRUST)];
}

/**
 * `table` has the speller's weights. If any stem is one of the `allowed` lemmas, only those count, and otherwise no lemma
 * is made up for a word that has listed ones.
 */
export function spellLemma(
  speller: Speller,
  table: Matrix,
  word: TaggedWord,
  allowed: readonly string[] | null,
): string {
  const stems = speller.stemsOf(word);
  const ofClass = allowed && bestStem(speller, table, word, stems, ({ lemma }) => allowed.includes(lemma));
  if (ofClass) return ofClass.lemma;
  const stem = bestStem(speller, table, word, stems, stems.some(isListed) ? isListed : Boolean) as Stem;
  const spellings = speller.spellingsOf(word, stem);
  return spellings[bestOption(table, spellings)].spelling.normalize("NFC");
}
