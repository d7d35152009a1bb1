// The lemmas that a treebank shows, and how it writes those of compounds and of verbs with a particle.
import type { LemmatizerData } from "../../models/lemmatizer/lemmatizer.ts";
import { type Entry, NO_TAG, trustedLemmas } from "../../models/lemmatizer/lexicon.ts";
import type { TaggedWord } from "../../models/lemmatizer/tagged-word.ts";
import { type Example, TAG_COLUMNS } from "../../models/network.ts";
import type { TaggerData } from "../../models/tagger/tagger.ts";
import { plainSpelling } from "../../text/forms/spelling.ts";
import { frequent } from "../../text/forms/vocabulary.ts";
import { inFirstTreebank } from "../data/treebanks.ts";

/** One word of the treebank. `word` is its place in `example`, from 0. */
export interface Use extends TaggedWord, Entry {
  example: Example;
  word: number;
}

/** The lemmatizer reads only the columns that the model predicts. */
export function usesIn(examples: readonly Example[], tagger: TaggerData | undefined): Use[] {
  const unlearnt = TAG_COLUMNS.filter((column) => !tagger?.[column].length);
  return examples.flatMap((whole) => {
    const example = { ...whole, ...Object.fromEntries(unlearnt.map((column) => [column, []])) };
    return trustedLemmas(whole).flatMap((lemma, word) => {
      const [tag, xpos, feats] = TAG_COLUMNS.map((column) => example[column][word] ?? NO_TAG);
      return lemma === null ? [] : { form: example.forms[word], tag, xpos, feats, lemma, example, word };
    });
  });
}

export function groupedBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export const distinctBy = <Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Item[] =>
  Array.from(groupedBy(items, keyOf).values(), ([first]) => first);

export const wordKey = ({ form, tag }: Omit<Entry, "lemma">): string => `${form}\t${tag}`;
export const entryKey = (entry: Entry): string => `${wordKey(entry)}\t${entry.lemma}`;

/** A form and tag have one lemma if it has this share of their uses. Otherwise the context must decide. */
const DOMINANT_SHARE = 0.9;
/** A punctuation mark or symbol with fewer uses than this in the first treebank gets no entry, and so is its own lemma. */
const MIN_USES_OF_MARK = 10;

/**
 * The lemmas of each form and tag, commonest first. A rarer one counts only if it is the commonest of some form, since
 * a slip that was made a few times would otherwise come back in every like context.
 */
export function entriesOf(uses: readonly Use[]): Entry[] {
  const words = Array.from(groupedBy(uses, wordKey).values(), (own) => ({
    own,
    lemmas: frequent(own.map(({ lemma }) => lemma)),
  }));
  const commonest = new Set(words.map(({ lemmas }) => lemmas[0]));
  return words.flatMap(({ own, lemmas }) => {
    const [{ form, tag }] = own;
    const isMark = /^[\p{P}\p{S}]+$/u.test(form);
    if (isMark && own.filter(({ example }) => inFirstTreebank(example)).length < MIN_USES_OF_MARK) return [];
    const share = own.filter(({ lemma }) => lemma === lemmas[0]).length / own.length;
    const isMeant = (lemma: string): boolean => commonest.has(lemma) || plainSpelling(lemma) === form;
    const kept = share >= DOMINANT_SHARE ? lemmas.slice(0, 1) : lemmas.filter(isMeant);
    return kept.map((lemma) => ({ form, tag, lemma }));
  });
}

/** A way of writing lemmas is the treebank's own if this many words show it. */
const MIN_SHOWN = 10;

/** A mark that stands before a long last part joins compounds. One that stands before endings is learnt as edits. */
export function joinerOf(uses: readonly Use[]): string | undefined {
  const entries = distinctBy(uses, entryKey);
  const markIn = ({ form, lemma }: Entry): string | null =>
    lemma.match(/(?<=\p{L})[\p{P}\p{S}](?=\p{L})/gu)?.find((mark) => !form.includes(mark)) ?? null;
  const [mark] = frequent(entries.map(markIn), Math.max(MIN_SHOWN, entries.length / 100));
  const marked = entries.filter((entry) => markIn(entry) === mark);
  const compounds = marked.filter(({ lemma }) => lemma.length - lemma.lastIndexOf(mark) > 3);
  return compounds.length > 0.75 * marked.length ? mark : undefined;
}

/** The dependents of a word that its lemma begins with, though its form does not. */
function particlesOf({ example: { forms, heads }, word, form, lemma }: Use, joiner = ""): number[] {
  const isParticle = (other: string): boolean =>
    lemma.startsWith(other + joiner) && !form.toLowerCase().startsWith(other);
  return heads.flatMap((head, at) => (head === word + 1 && isParticle(forms[at].toLowerCase()) ? at : []));
}

/** The label whose words mostly begin their heads' lemmas, if there is one. */
export function particleOf(uses: readonly Use[], joiner: string | undefined): string | undefined {
  const labels = uses.flatMap((use) => particlesOf(use, joiner).map((at) => use.example.deprels[at]));
  const countOf = (label: string): number => uses.filter(({ example, word }) => example.deprels[word] === label).length;
  return frequent(labels, MIN_SHOWN).find((label) => labels.filter((own) => own === label).length > countOf(label) / 2);
}

/** The use, with the lemma that its form has by itself. */
export function withoutParticle(use: Use, { joiner = "", particle }: Pick<LemmatizerData, "joiner" | "particle">): Use {
  const { forms, deprels } = use.example;
  const own = particle === undefined ? undefined : particlesOf(use, joiner).find((at) => deprels[at] === particle);
  return own === undefined ? use : { ...use, lemma: use.lemma.slice(forms[own].length + joiner.length) };
}
