// The ways of writing a stem: its capitals, and the marks between its parts.
import { hashOf, hashOfEnd, mix2, mix3 } from "../../text/forms/hashed.ts";
import { type Part, splitsOf } from "./compounds.ts";
import { attestationOf, type Witness } from "./lexicon.ts";
import type { Option } from "./options.ts";
import type { Speller } from "./speller.ts";
import type { Stem } from "./stems.ts";
import { detailsOf, shapeOf, type TaggedWord } from "./tagged-word.ts";

export interface Spelling extends Option {
  spelling: string;
}

/** The prior of the spelling that has the word's own capitals. */
const KEPT_PRIOR = 2;

export function spellingsOf(speller: Speller, word: TaggedWord, stem: Stem): Spelling[] {
  const witnesses = speller.lexicon.witnessesOf(stem.lemma, word.form);
  const spellings = asOneWord(speller, stem, witnesses);
  const joiner = witnesses.length === 0 ? speller.data.joiner : undefined;
  if (spellings.length === 1 && joiner === undefined) return [{ spelling: spellings[0], features: [], prior: 0 }];
  const options = withFeatures(speller, word, stem, witnesses, spellings);
  return joiner === undefined ? options : options.concat(asCompound(speller, word, stem.lemma, joiner, options));
}

function addOnce(spellings: string[], spelling: string): void {
  if (!spellings.includes(spelling)) spellings.push(spelling);
}

/** Some treebanks write the lemma of 1,000 without its comma. */
const ungrouped = (word: string): string => (word.includes(",") ? word.replace(/(?<=\d),(?=\d{3})/g, "") : word);

/** A listed lemma with capitals is written as it is listed. Any other stem may gain or lose capitals. */
function asOneWord({ casing }: Speller, { lemma, kept, source }: Stem, witnesses: readonly Witness[]): string[] {
  const spellings = [kept ?? lemma];
  if (source === "list" && kept !== lemma) return spellings;
  addOnce(spellings, lemma);
  const upper = casing.upper(lemma);
  // A lemma without small letters has none to capitalize.
  if (upper !== lemma) addOnce(spellings, casing.capitalized(lemma));
  addOnce(spellings, upper);
  addOnce(spellings, ungrouped(lemma));
  for (let at = 0; at < witnesses.length; at++) addOnce(spellings, witnesses[at].lemma);
  return spellings;
}

function withFeatures(
  { words }: Speller,
  word: TaggedWord,
  { lemma, kept }: Stem,
  witnesses: readonly Witness[],
  spellings: readonly string[],
): Spelling[] {
  const tag = hashOf(word.tag);
  const details = detailsOf(word);
  const shape = shapeOf(word.form);
  const { capitals } = words.factsOf(lemma);
  const options: Spelling[] = [];
  for (const spelling of spellings) {
    const attested = attestationOf(witnesses, word.tag, spelling);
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
      mix2(change, hashOfEnd(lemma, 2)),
      mix2(ownShape, capitals),
      mix3(ownShape, shape, capitals),
      mix2(own, capitals),
      mix2(change, capitals),
      mix2(tag, attested),
      mix2(change, attested),
    ];
    options.push({ spelling, features, prior: KEPT_PRIOR * isKept });
  }
  return options;
}

/** A compound has the capitals that its lemma would have in one of the spellings as a `whole`. */
function asCompound(speller: Speller, word: TaggedWord, lemma: string, joiner: string, whole: Spelling[]): Spelling[] {
  const { capitalized } = speller.casing;
  const models = whole.filter(({ spelling }) => spelling === lemma || spelling === capitalized(lemma));
  return splitsOf(lemma, hashOf(word.tag), joiner, (letters) => partOf(speller, word, letters)).flatMap((split) =>
    models.map(({ spelling, features, prior }) => ({
      spelling: spelling === lemma ? split.spelling : capitalized(split.spelling),
      features: features.concat(split.features),
      prior,
    })),
  );
}

function partOf({ lexicon, words, casing }: Speller, { form, tag }: TaggedWord, letters: string): Part {
  const witnesses = lexicon.witnessesOf(letters, form);
  const own = witnesses.find((witness) => witness.tag === tag);
  if (own) return { spelling: casing.lower(own.lemma), level: 4 };
  const isListed = lexicon.listedFor(letters, tag).some((lemma) => casing.lower(lemma) === letters);
  if (isListed || witnesses.length > 0) return { spelling: letters, level: isListed ? 3 : 2 };
  const isForm = lexicon.lemmasOf(letters, tag).length > 0 || words.frequencyOf(letters) > 4;
  return { spelling: letters, level: Number(isForm) };
}
