// The lemma of an unseen word, from its spelling and tags. One linear model chooses an edit of the word in lower case,
// favouring real words, and then the capitals of the result.
import { hashOf, mix, mix2, mix3, type Scorer, tableShape } from "../../text/forms/hashed.ts";
import { findIn, type KnownWords } from "../../text/forms/known-words.ts";
import { memoized } from "../../text/forms/memo.ts";
import type { Casing } from "../../text/forms/spelling.ts";
import { applyRule, parseRule, type Rule } from "./edits.ts";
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

/** The speller chooses a stem, and then a spelling of it. A list of options is in the order of its stems or spellings. */
export interface Speller {
  stemsOf(word: TaggedWord): Stem[];
  optionsOfStems(word: TaggedWord, stems: readonly Stem[]): Option[];
  spellingsOf(word: TaggedWord, stem: Stem): string[];
  optionsOfSpellings(word: TaggedWord, stem: Stem, spellings: readonly string[]): Option[];
}

/** In place of an edit, this lets a word be cut back to any known lemma that it begins with. */
export const ANY_CUT = "cut";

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
const ENDING_LENGTHS = [1, 2, 3, 4, 5];

const kindOf = memoized((character) => [/\p{Ll}/u, /\p{Lu}/u, /\p{N}/u].findIndex((kind) => kind.test(character)));

/** The first few runs of small letters, capitals and digits, and the marks between them. Two capitals differ from one. */
function shapeOf(word: string): number {
  let [shape, runs, previous, repeats] = [0, 0, -1, 0];
  for (let at = 0; at < word.length && runs < 5; at++) {
    const unit = word.charCodeAt(at);
    const kind = unit >= 0x61 && unit <= 0x7a ? 0 : kindOf(word[at]);
    repeats = kind >= 0 && kind === previous ? repeats + 1 : 0;
    previous = kind;
    if (repeats > (kind === 1 ? 1 : 0)) continue;
    shape = mix(shape, kind < 0 ? unit + 3 : kind + 1);
    runs++;
  }
  return shape;
}

const hashOfTag = memoized(hashOf, 10_000, 300);
const detailsOf = ({ xpos, feats }: TaggedWord): number => mix2(hashOfTag(xpos), hashOfTag(feats));

/** Edits that undouble a letter count as one, whatever the letter. */
function idOf([, formStart, lemmaStart, formEnd, lemmaEnd]: Rule): number {
  const undoubles = lemmaEnd !== "" && formEnd.startsWith(lemmaEnd[0].repeat(2));
  const ends = undoubles ? ["=", formEnd.slice(2), lemmaEnd.slice(1)] : [formEnd, lemmaEnd];
  return hashOf([formStart, lemmaStart, ...ends].join("\t"));
}

/** Each of `edits` is a tag, a tab, and either ANY_CUT or a rule that keeps the word's capitals. */
export function createSpeller(
  edits: readonly string[],
  lexicon: Lexicon,
  knownWords: KnownWords | undefined,
  casing: Casing,
): Speller {
  const { factsOf } = findIn(knownWords);
  const tagsWithCuts = new Set<string>();
  // The rules of each tag, by the last letter that they remove.
  const rules = new Map<string, { rule: Rule; id: number }[]>();
  for (const [tag, name] of edits.map((edit) => edit.split("\t"))) {
    const rule = name === ANY_CUT ? null : parseRule(name);
    const key = `${tag} ${rule?.[3].slice(-1)}`;
    if (!rule) tagsWithCuts.add(tag);
    else rules.set(key, [...(rules.get(key) ?? []), { rule, id: idOf(rule) }]);
  }

  /** In a compound it is the last part that inflects, and only the parts of one are counted in text. */
  function frequencyOf(word: string, isLowerCase: boolean): number {
    const { frequency, capitals } = factsOf(word.slice(word.lastIndexOf("-") + 1));
    // A name is no evidence for a word in lower case.
    return isLowerCase && capitals === 5 ? Math.min(frequency, 1) : frequency;
  }

  /**
   * 2 if the treebank has the lemma with this tag, and 1 with another. In training the word must not vouch for itself.
   */
  function attestationOf(entries: readonly Entry[], { form, tag }: TaggedWord, spelling?: string): number {
    let level = 0;
    for (const entry of entries) {
      if (entry.form !== form && (spelling ?? entry.lemma) === entry.lemma)
        level = Math.max(level, entry.tag === tag ? 2 : 1);
    }
    return level;
  }

  function stemsOf(word: TaggedWord): Stem[] {
    const { form, tag } = word;
    const lower = casing.lower(form);
    const stems: Stem[] = [{ lemma: lower, id: 0, kept: form, source: "edit" }];
    const placeOf = (lemma: string): number => stems.findIndex((stem) => stem.lemma === lemma);
    for (const last of ["", lower.slice(-1)]) {
      for (const { rule, id } of rules.get(`${tag} ${last}`) ?? []) {
        const lemma = applyRule(rule, lower, lower);
        if (lemma !== null && placeOf(lemma) < 0)
          stems.push({ lemma, id, kept: applyRule(rule, form, lower), source: "edit" });
      }
    }
    // Where endings pile up, no edit may cover them all, but the word can still begin with a known lemma.
    for (let length = 2; tagsWithCuts.has(tag) && length < Math.min(lower.length, MAX_STEM_LENGTH); length++) {
      const lemma = lower.slice(0, length);
      if (placeOf(lemma) < 0 && attestationOf(lexicon.entriesOf(lemma), word) === 2)
        stems.push({ lemma, id: hashOf(lower.slice(length, length + 2)), kept: form.slice(0, length), source: "cut" });
    }
    for (const kept of lexicon.listedFor(lower, tag)) {
      const lemma = casing.lower(kept);
      const place = placeOf(lemma) < 0 ? stems.length : placeOf(lemma);
      stems[place] = { lemma, id: stems[place]?.id ?? 1, kept, source: "list" };
    }
    return stems;
  }

  function optionsOfStems(word: TaggedWord, stems: readonly Stem[]): Option[] {
    const lower = stems[0].lemma;
    const [tag, details, shape] = [hashOfTag(word.tag), detailsOf(word), shapeOf(word.form)];
    const endings = ENDING_LENGTHS.map((length) => mix2(tag, hashOf(lower.slice(-length))));
    const [opening, ownFrequency] = [hashOf(lower.slice(0, 2)), frequencyOf(lower, false)];
    const hasListed = Number(stems.some(({ source }) => source === "list"));
    const frequencies = stems.map(({ lemma }) => frequencyOf(lemma, lower === word.form));
    const commonest = Math.max(0, ...frequencies.slice(1));
    return stems.map(({ lemma, id, source }, place) => {
      const [isSame, isListed, frequency] = [Number(place === 0), Number(source === "list"), frequencies[place]];
      const isHeadword = Number(lexicon.listedFor(lemma, word.tag).includes(lemma));
      const attested = attestationOf(lexicon.entriesOf(lemma), word);
      const gain = Math.max(-3, Math.min(3, (frequency - ownFrequency + 1) >> 1));
      const kind = mix3(tag, isSame, Number(source === "cut"));
      // A lemma that doubles its last letter before this ending is not the lemma of a word that does not.
      const doubled = lemma + lower.slice(lemma.length - 1);
      const doubles =
        !isSame &&
        source === "edit" &&
        (frequencyOf(doubled, false) > 2 || lexicon.listedFor(doubled, word.tag).includes(lemma));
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
        mix2(kind, Number(doubles)),
        mix2(isSame, attested),
        mix2(kind, attested),
        mix3(kind, attested, details),
        mix3(kind, hasListed + isListed, details),
      ];
      // The form itself surely exists, so leaving it unchanged gets the prior of the commonest other stem.
      const reality = Math.min(isSame ? commonest : frequency, SURE_FREQUENCY);
      const prior = PRIOR.frequency * reality + PRIOR.headword * isHeadword + PRIOR.listed * isListed;
      return { features, prior: doubles ? prior + PRIOR.doubles : prior };
    });
  }

  function spellingsOf({ form }: TaggedWord, { lemma, kept, source }: Stem): string[] {
    if (source === "list" && kept !== lemma) return [kept ?? lemma];
    const spellings = [kept ?? lemma, lemma, casing.capitalized(lemma), casing.upper(lemma), ungrouped(lemma)];
    for (const entry of lexicon.entriesOf(lemma)) if (entry.form !== form) spellings.push(entry.lemma);
    return spellings.filter((spelling, place) => spellings.indexOf(spelling) === place);
  }

  function optionsOfSpellings(word: TaggedWord, { lemma, kept }: Stem, spellings: readonly string[]): Option[] {
    const [tag, details, shape] = [hashOfTag(word.tag), detailsOf(word), shapeOf(word.form)];
    const [entries, { capitals }, ending] = [lexicon.entriesOf(lemma), factsOf(lemma), hashOf(lemma.slice(-2))];
    return spellings.map((spelling) => {
      const [attested, ownShape] = [attestationOf(entries, word, spelling), shapeOf(spelling)];
      const [own, isKept] = [mix2(tag, ownShape), Number(spelling === kept)];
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
      return { features, prior: PRIOR.kept * isKept };
    });
  }

  return { stemsOf, optionsOfStems, spellingsOf, optionsOfSpellings };
}

/** Some treebanks write the lemma of 1,000 without its comma. */
const ungrouped = (word: string): string => (word.includes(",") ? word.replace(/(?<=\d),(?=\d{3})/g, "") : word);

/** If any edit gives one of the `allowed` lemmas, only those count. */
export function spellLemma(speller: Speller, score: Scorer, word: TaggedWord, allowed?: readonly string[]): string {
  function bestOf<Item>(items: readonly Item[], optionsOf: () => Option[], counts = (_: Item) => true): Item {
    if (items.length === 1) return items[0];
    const scores = optionsOf().map(({ features, prior }, place) =>
      counts(items[place]) ? score(features) + prior : -Infinity,
    );
    return items[scores.indexOf(Math.max(...scores))];
  }
  const stems = speller.stemsOf(word);
  const optionsOfStems = (): Option[] =>
    speller.optionsOfStems(word, stems).map(({ features, prior }) => ({ features, prior: TRUST * prior }));
  const isAllowed = ({ lemma }: Stem): boolean => allowed?.includes(lemma) ?? false;
  if (stems.some(isAllowed)) return bestOf(stems, optionsOfStems, isAllowed).lemma;
  const stem = bestOf(stems, optionsOfStems);
  const spellings = speller.spellingsOf(word, stem);
  return bestOf(spellings, () => speller.optionsOfSpellings(word, stem, spellings)).normalize("NFC");
}
