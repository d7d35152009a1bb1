// The lemma of an unseen word, from its spelling and tags. One linear model chooses an edit of the word in lower case,
// favouring real words, and then the capitals of the result.

import { memoized } from "../../document/strings.ts";
import type { Matrix } from "../../nn/matrix.ts";
import { hashOf, linearScore, mix, mix2, mix3, tableShape } from "../../text/forms/hashed.ts";
import { findIn, type KnownWords, type WordFinder } from "../../text/forms/known-words.ts";
import { byUnit } from "../../text/forms/memo.ts";
import type { Casing } from "../../text/forms/spelling.ts";
import { type EditIndex, editsEnding, indexEdits } from "./edit-index.ts";
import { applyRule } from "./edits.ts";
import type { Entry, Lexicon } from "./lexicon.ts";

export const SPELLER_TABLE = { name: "lemmatizer.speller", ...tableShape(2 ** 17) } as const;

/** `tag` is the UPOS. A column that the model lacks is `_`. */
export type TaggedWord = Record<"form" | "tag" | "xpos" | "feats", string>;

/** `prior` is added to the score of the features. */
export interface Option {
  features: number[];
  prior: number;
}

/** What an edit makes of a word in lower case. */
interface Stem {
  lemma: string;
  /** This hash stands for the edit in features. */
  id: number;
  /** The lemma with the word's own capitals. */
  kept: string | null;
  source: "edit" | "cut" | "list";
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
}

/**
 * Fixed scores for the evidence of plain text and word lists, with which a treebank may share too few words to learn
 * them.
 */
const PRIOR = { frequency: 0.3, headword: 3, listed: 8, doubles: -2, kept: 2 };
/**
 * The weights overfit the endings of the treebank's words, so on other words the priors of a stem count this much more.
 */
const TRUST = 2;
/** A word of this frequency surely exists, so a higher frequency adds nothing to its prior. */
const SURE_FREQUENCY = 8;
const MAX_STEM_LENGTH = 20;
/** This many features, at the end of an edit's list, say whether its lemma is a known word. */
export const WORD_FEATURES = 10;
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

/** 2 if the treebank has the lemma with this tag, and 1 with another. In training the word must not vouch for itself. */
function attestationOf(entries: readonly Entry[], word: TaggedWord, spelling: string | null): number {
  let level = 0;
  for (let at = 0; at < entries.length; at++) {
    const { form, tag, lemma } = entries[at];
    if (form !== word.form && (spelling === null || spelling === lemma))
      level = Math.max(level, tag === word.tag ? 2 : 1);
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

/** Some treebanks write the lemma of 1,000 without its comma. */
const ungrouped = (word: string): string => (word.includes(",") ? word.replace(/(?<=\d),(?=\d{3})/g, "") : word);

/** The speller chooses a stem, and then a spelling of it. A list of options is in the order of its stems or spellings. */
export class Speller {
  private readonly edits: EditIndex;
  private readonly lexicon: Lexicon;
  private readonly words: WordFinder;
  private readonly casing: Casing;

  constructor(edits: readonly string[], lexicon: Lexicon, knownWords: KnownWords | undefined, casing: Casing) {
    this.edits = indexEdits(edits);
    this.lexicon = lexicon;
    this.words = findIn(knownWords);
    this.casing = casing;
  }

  stemsOf(word: TaggedWord): Stem[] {
    const { form, tag } = word;
    const lower = this.casing.lower(form);
    const stems: Stem[] = [{ lemma: lower, id: 0, kept: form, source: "edit" }];
    const edits = editsEnding(this.edits, tag, lower);
    for (let at = 0; at < edits.length; at++) {
      const { rule, id } = edits[at];
      const lemma = applyRule(rule, lower, lower);
      if (lemma === null || placeOf(lemma, stems) < stems.length) continue;
      stems.push({ lemma, id, kept: form === lower ? lemma : applyRule(rule, form, lower), source: "edit" });
    }
    if (this.edits.tagsWithCuts.has(tag)) this.addCuts(word, stems);
    const listed = this.lexicon.listedFor(lower, tag);
    if (listed.length > 0) this.addListed(listed, stems);
    return stems;
  }

  /** Where endings pile up, no edit may cover them all, but the word can still begin with a known lemma. */
  private addCuts(word: TaggedWord, stems: Stem[]): void {
    const lower = stems[0].lemma;
    for (let length = 2; length < Math.min(lower.length, MAX_STEM_LENGTH); length++) {
      const lemma = lower.slice(0, length);
      if (placeOf(lemma, stems) < stems.length || attestationOf(this.lexicon.entriesOf(lemma), word, null) < 2)
        continue;
      stems.push({
        lemma,
        id: hashOf(lower.slice(length, length + 2)),
        kept: word.form.slice(0, length),
        source: "cut",
      });
    }
  }

  private addListed(listed: readonly string[], stems: Stem[]): void {
    for (const kept of listed) {
      const lemma = this.casing.lower(kept);
      const place = placeOf(lemma, stems);
      stems[place] = { lemma, id: place < stems.length ? stems[place].id : 1, kept, source: "list" };
    }
  }

  /** In a compound it is the last part that inflects, and only the parts of one are counted in text. */
  private frequencyOf(word: string, isLowerCase: boolean): number {
    const { frequency, capitals } = this.words.factsOf(
      word.includes("-") ? word.slice(word.lastIndexOf("-") + 1) : word,
    );
    // A name is no evidence for a word in lower case.
    return isLowerCase && capitals === 5 ? Math.min(frequency, 1) : frequency;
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

  private optionOfStem(context: StemContext, { lemma, id, source }: Stem, isSame: number, frequency: number): Option {
    const { word, lower, tag, details, shape, opening, endings, ownFrequency, commonest, hasListed } = context;
    const isListed = Number(source === "list");
    const isHeadword = Number(this.lexicon.listedFor(lemma, word.tag).includes(lemma));
    const attested = attestationOf(this.lexicon.entriesOf(lemma), word, null);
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
      // Whether the lemma is a known word. These are the last WORD_FEATURES.
      mix2(isSame, frequency >> 1),
      mix3(isSame, Math.sign(frequency), Math.sign(ownFrequency)),
      mix3(kind, gain, Math.sign(frequency)),
      mix3(isSame, Math.min(commonest - frequency, 4), Math.sign(frequency)),
      mix3(kind, isHeadword, Math.sign(attested)),
      mix2(kind, doubles),
      mix2(isSame, attested),
      mix2(kind, attested),
      mix3(kind, attested, details),
      mix3(kind, hasListed + isListed, details),
    ];
    // The form itself surely exists, so leaving it unchanged gets the prior of the commonest other stem.
    const reality = Math.min(isSame ? commonest : frequency, SURE_FREQUENCY);
    const prior = PRIOR.frequency * reality + PRIOR.headword * isHeadword + PRIOR.listed * isListed;
    return { features, prior: prior + PRIOR.doubles * doubles };
  }

  spellingsOf({ form }: TaggedWord, { lemma, kept, source }: Stem): string[] {
    const spellings = [kept ?? lemma];
    if (source === "list" && kept !== lemma) return spellings;
    addOnce(spellings, lemma);
    addOnce(spellings, this.casing.capitalized(lemma));
    addOnce(spellings, this.casing.upper(lemma));
    addOnce(spellings, ungrouped(lemma));
    const entries = this.lexicon.entriesOf(lemma);
    for (let at = 0; at < entries.length; at++) if (entries[at].form !== form) addOnce(spellings, entries[at].lemma);
    return spellings;
  }

  optionsOfSpellings(word: TaggedWord, { lemma, kept }: Stem, spellings: readonly string[]): Option[] {
    const tag = hashOfTag(word.tag);
    const details = detailsOf(word);
    const shape = shapeOf(word.form);
    const entries = this.lexicon.entriesOf(lemma);
    const { capitals } = this.words.factsOf(lemma);
    const ending = hashOf(lemma.slice(-2));
    const options: Option[] = [];
    for (let place = 0; place < spellings.length; place++) {
      const spelling = spellings[place];
      const attested = attestationOf(entries, word, spelling);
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
        mix2(change, details),
        mix2(change, Math.min(lemma.length, 6)),
        mix2(change, ending),
        mix2(ownShape, capitals),
        mix3(ownShape, shape, capitals),
        mix2(own, capitals),
        mix2(change, capitals),
        mix2(tag, attested),
        mix2(change, attested),
      ];
      options.push({ features, prior: PRIOR.kept * isKept });
    }
    return options;
  }
}

/** The place of the option that scores best when its prior counts `trust` times. */
function bestOption(table: Matrix, options: readonly Option[], trust: number): number {
  let best = 0;
  for (let place = 0, highest = -Infinity; place < options.length; place++) {
    const score = linearScore(table, options[place].features) + trust * options[place].prior;
    if (score <= highest) continue;
    best = place;
    highest = score;
  }
  return best;
}

/** `table` has the speller's weights. If any edit gives one of the `allowed` lemmas, only those count. */
export function spellLemma(
  speller: Speller,
  table: Matrix,
  word: TaggedWord,
  allowed: readonly string[] | null,
): string {
  const stems = speller.stemsOf(word);
  const ofClass = allowed && bestAllowed(speller, table, word, stems, allowed);
  if (ofClass) return ofClass;
  const stem = stems[stems.length > 1 ? bestOption(table, speller.optionsOfStems(word, stems), TRUST) : 0];
  const spellings = speller.spellingsOf(word, stem);
  const best = spellings.length > 1 ? bestOption(table, speller.optionsOfSpellings(word, stem, spellings), 1) : 0;
  return spellings[best].normalize("NFC");
}

function bestAllowed(
  speller: Speller,
  table: Matrix,
  word: TaggedWord,
  stems: readonly Stem[],
  allowed: readonly string[],
): string | undefined {
  const isAllowed = (_: unknown, place: number): boolean => allowed.includes(stems[place].lemma);
  const options = speller.optionsOfStems(word, stems).filter(isAllowed);
  return stems.filter(isAllowed)[bestOption(table, options, TRUST)]?.lemma;
}
