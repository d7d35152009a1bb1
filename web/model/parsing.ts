// The parser's work on a document. The page runs it in a worker.
import { blankWord, type Sentence, type Word } from "../../src/document/sentence.ts";
import { formatConllu, type Parser } from "../../src/entries/common.ts";
import { confidenceOf } from "../../src/render/trees/layout.ts";
import { ruleBreaches } from "../../src/trees/breaches.ts";
import { UNIVERSAL_TAGS } from "../../src/trees/inventory.ts";
import { relationOf } from "../../src/trees/ud-rules.ts";
import { withArc, withGraphMended } from "./arcs.ts";
import type { Arc } from "./corrections.ts";
import { type Entry, type Review, sentenceIn, takesEntities } from "./draft.ts";
import { entityEntryOf, withEntityEntries } from "./entities.ts";
import { CELLS, isParseReport, isPinned, RESHAPED, textOf, withoutConfidence, withPinnedCells } from "./marks.ts";

export type Parsed = Required<Pick<Entry, "conllu" | "review">>;

const MAX_OFFERS = 3;
/** A tree below this probability is offered only if it is the best of the others. */
const UNLIKELY = 0.01;
/** The next-best trees cost a further factor of a sentence's length. */
const MAX_WORDS_FOR_OFFERS = 150;

/** UD allows only some tags with each of these labels, and this is the usual one. */
const USUAL_TAGS = new Map([
  ["advmod", "ADV"],
  ["aux", "AUX"],
  ["case", "ADP"],
  ["cc", "CCONJ"],
  ["cop", "AUX"],
  ["det", "DET"],
  ["expl", "PRON"],
  ["mark", "SCONJ"],
  ["nummod", "NUM"],
  ["punct", "PUNCT"],
]);

const pinsAlone = (sentence: Sentence): Sentence => ({
  ...sentence,
  words: sentence.words.map((word) => withPinnedCells({ ...blankWord(word.id, word.form), misc: word.misc }, word)),
});

/**
 * The tagger does not see a pinned label. If the label forbids a word's tag, the scores of the other tags are noise, in
 * which SYM may beat ADV. So such a word is given the label's usual tag, unless the model has other tags than UD's.
 */
function withUsualTags(parser: Parser, given: Sentence): Sentence {
  const usualOf = ({ upos, deprel }: Word): string | null => upos ?? USUAL_TAGS.get(relationOf(deprel ?? "")) ?? null;
  if (given.words.every((word) => usualOf(word) === word.upos)) return given;
  const [free] = parser.annotate([given], { keep: ["upos", "xpos", "feats"], onError: "keep" });
  for (const word of free.words) word.deprel = given.words[word.id - 1].deprel;
  const breaches = ruleBreaches(free).filter(({ rule }) => /^tag-of-|^label-of-PUNCT/.test(rule));
  const isForbidden = ({ id }: Word): boolean =>
    breaches.some(({ word }) => word === id) && UNIVERSAL_TAGS.includes(free.words[id - 1].upos ?? "");
  return { ...given, words: given.words.map((word) => (isForbidden(word) ? { ...word, upos: usualOf(word) } : word)) };
}

const arcOf = ({ id, head, deprel }: Word): Arc => ({ word: id, head: head as number, deprel: deprel as string });

/** Takes the parser's tree, but keeps MISC, the cells that are pinned empty, and the columns that it never learnt. */
function revised(sentence: Sentence, tree: Sentence, columns: readonly string[]): Sentence {
  const unlearnt = CELLS.filter((cell) => !columns.includes(cell));
  const words = tree.words.map((word, at) => {
    const own = sentence.words[at];
    const kept = Object.fromEntries(unlearnt.map((cell) => [cell, own[cell]]));
    return withPinnedCells({ ...word, ...kept, misc: withoutConfidence(own).misc }, own);
  });
  return { ...tree, words, comments: tree.comments.filter((comment) => !comment.startsWith("# parse_alternative")) };
}

/** Completes the words that an edit left without an arc or tags, and touches nothing else. */
function withBlanksFilled(parser: Parser, sentence: Sentence, order: 1 | 2): Sentence {
  const isUntagged = (word: Word): boolean =>
    (sentence.comments.includes(RESHAPED) || word.head === null) &&
    word.lemma === null &&
    word.upos === null &&
    !isPinned(word, "upos");
  if (!sentence.words.some((word) => word.head === null || word.deprel === null || isUntagged(word))) return sentence;
  const [tree] = parser.annotate([sentence], { order, keep: CELLS, onError: "keep" });
  if (tree.error) return sentence;
  const words = sentence.words.map((word, at) => {
    const { head, deprel, lemma, upos, xpos, feats } = tree.words[at];
    const tagged = isUntagged(word) ? withPinnedCells({ ...word, lemma, upos, xpos, feats }, word) : word;
    return withArc(sentence, tagged, head, deprel);
  });
  return withGraphMended([sentence], { ...sentence, words });
}

/** A file that the parser wrote may since have been corrected in another editor, which leaves no pins. */
function isAmong(trees: readonly Sentence[], sentence: Sentence): boolean {
  const cellsOf = ({ words }: Sentence): string =>
    JSON.stringify(words.map((word) => [word.deps, ...CELLS.map((cell) => textOf(word, cell))]));
  return sentence.comments.some(isParseReport) && trees.some((tree) => cellsOf(tree) === cellsOf(sentence));
}

/** `trees` are the parser's own at each order, and `best` is the one at the chosen order. */
function reviewOf(sentence: Sentence, best: Sentence, [first, second]: Sentence[], isOwn: boolean): Review {
  if (best.error) return { offers: [], disagreements: [], error: best.error };
  const isSameArc = (a: Word, b: Word): boolean => a.head === b.head && a.deprel === b.deprel;
  // An arc that the parser would not have chosen has at most the probability that its own choice leaves.
  const chances = sentence.words.map((word, at) => {
    const chance = confidenceOf(best.words[at]) ?? 1;
    if (isOwn) return confidenceOf(word) ?? 1;
    return isSameArc(word, best.words[at]) ? chance : Math.min(chance, 1 - chance);
  });
  const offers = (best.alternatives ?? [])
    .map(({ heads, deprels, probability }) => ({
      probability,
      arcs: sentence.words.flatMap(({ id, head }, at) =>
        head === heads[at] ? [] : { word: id, head: heads[at], deprel: deprels[at] },
      ),
    }))
    .filter(({ arcs }) => arcs.length > 0)
    .filter(({ probability }, rank) => rank === 0 || (rank < MAX_OFFERS && probability >= UNLIKELY));
  const disagreements = (second?.words ?? []).flatMap((word, at): [Arc, Arc][] =>
    isSameArc(first.words[at], word) ? [] : [[arcOf(first.words[at]), arcOf(word)]],
  );
  return { confidence: chances.reduce((sum, chance) => sum + chance) / chances.length, isOwn, offers, disagreements };
}

export function parse(parser: Parser, entries: readonly Entry[], wanted: 1 | 2): Parsed[] {
  const { order: highest, columns } = parser.info.model;
  const order = highest === 1 ? 1 : wanted;
  const hasRecognizer = columns.includes("entities");
  const sentences = entries.map(sentenceIn);
  const isShort = sentences.every(({ words }) => words.length <= MAX_WORDS_FOR_OFFERS);
  const given = sentences.map((sentence) => withUsualTags(parser, pinsAlone(sentence)));
  const byOrder = ([1, 2] as const).slice(0, highest).map((own) =>
    parser.annotate(given, {
      order: own,
      keep: CELLS,
      onError: "keep",
      confidence: own === order,
      entities: own === order && hasRecognizer,
      alternatives: own === order && isShort ? MAX_OFFERS + 1 : undefined,
    }),
  );
  return entries.map((entry, at) => {
    const { conllu, stale, isRaw } = entry;
    const trees = byOrder.map((own) => own[at]);
    const best = trees[order - 1];
    let sentence = sentences[at];
    if (stale === "all" && !best.error) {
      // In raw text, a column that this model never learnt can only hold the guesses of another. So can the entities.
      sentence = revised(sentence, best, isRaw ? CELLS : columns);
      if (hasRecognizer && takesEntities(entry)) sentence = withEntityEntries(sentence, best.words.map(entityEntryOf));
      else if (isRaw) sentence = withEntityEntries(sentence, []);
    }
    if (stale === "blanks") sentence = withBlanksFilled(parser, sentence, order);
    const ownTrees = trees.map((tree) => revised(sentence, tree, columns));
    const isOwn = !best.error && isAmong(ownTrees, sentence);
    return { conllu: stale ? formatConllu(sentence) : conllu, review: reviewOf(sentence, best, trees, isOwn) };
  });
}
