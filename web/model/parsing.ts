// The parser's work on a document. The page runs it in a worker.
import { TEXT_COMMENT } from "../../src/document/comments.ts";
import { blankWord, type Sentence, type Word } from "../../src/document/sentence.ts";
import { formatConllu } from "../../src/formats/conllu.ts";
import { formatFeats } from "../../src/formats/feats.ts";
import type { Parser } from "../../src/pipeline/parser.ts";
import { confidenceOf } from "../../src/render/trees/layout.ts";
import { keepingGraphWhole, withArc } from "./arcs.ts";
import type { Arc } from "./corrections.ts";
import { type Entry, type Review, sentenceIn } from "./draft.ts";
import { CELLS, isParseReport, isPinned, RESHAPED, withPinnedCells } from "./marks.ts";
import type { Found } from "./typing.ts";
import { placed } from "./written.ts";

export type Request = Pick<Entry, "conllu" | "stale">;
export type Parsed = Required<Pick<Entry, "conllu" | "review">>;

const MAX_OFFERS = 3;
/** Of the trees below this probability, only the best is offered. */
const UNLIKELY = 0.01;
/** The next-best trees cost a further factor of a sentence's length. */
const MAX_WORDS_FOR_OFFERS = 150;

/** Ids, paragraphs and the white space around a sentence depend on its place, so they are left to the download. */
export function split(parser: Parser, text: string): Found[] {
  return parser.segment(text).sentences.map((sentence) => ({
    start: sentence.start as number,
    end: sentence.end as number,
    conllu: formatConllu(
      placed({ ...sentence, comments: sentence.comments.filter((own) => TEXT_COMMENT.test(own)) }, {}),
    ),
  }));
}

const pinsAlone = (sentence: Sentence): Sentence => ({
  ...sentence,
  words: sentence.words.map((word) => withPinnedCells({ ...blankWord(word.id, word.form), misc: word.misc }, word)),
});

const arcOf = ({ id, head, deprel }: Word): Arc => ({ word: id, head: head as number, deprel: deprel as string });

/** The parser would fill a cell that is pinned empty, and it leaves empty the columns that it never learnt. */
function revised(sentence: Sentence, tree: Sentence, columns: readonly string[]): Sentence {
  const unlearnt = CELLS.filter((cell) => !columns.includes(cell));
  const words = tree.words.map((word, at) => {
    const own = sentence.words[at];
    return withPinnedCells({ ...word, ...Object.fromEntries(unlearnt.map((cell) => [cell, own[cell]])) }, own);
  });
  return { ...tree, words, comments: tree.comments.filter((comment) => !comment.startsWith("# parse_alternative")) };
}

/** Completes the words that an edit left without an arc or tags, and touches nothing else. */
function withBlanksFilled(parser: Parser, sentence: Sentence, order: 1 | 2): Sentence {
  const isUntagged = (word: Word): boolean =>
    (sentence.comments.includes(RESHAPED) || word.head === null) &&
    word.lemma === null &&
    (word.upos === null || isPinned(word, "upos"));
  if (!sentence.words.some((word) => word.head === null || word.deprel === null || isUntagged(word))) return sentence;
  const [tree] = parser.annotate([sentence], { order, keep: CELLS, onError: "keep" });
  if (tree.error) return sentence;
  const words = sentence.words.map((word, at) => {
    const { head, deprel, lemma, upos, xpos, feats } = tree.words[at];
    const tagged = isUntagged(word) ? withPinnedCells({ ...word, lemma, upos, xpos, feats }, word) : word;
    return withArc(sentence, tagged, head, deprel);
  });
  return keepingGraphWhole([sentence], { ...sentence, words });
}

/** A file that the parser wrote may since have been corrected in another editor, which leaves no pins. */
function isAmong(trees: readonly Sentence[], sentence: Sentence): boolean {
  const cellsOf = ({ words }: Sentence): string =>
    JSON.stringify(
      words.map((own) => [own.head, own.deprel, own.upos, own.xpos, formatFeats(own.feats), own.lemma, own.deps]),
    );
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

export function parse(parser: Parser, requests: readonly Request[], wanted: 1 | 2): Parsed[] {
  const { order: highest, columns } = parser.info.model;
  const order = highest === 1 ? 1 : wanted;
  const sentences = requests.map(sentenceIn);
  const isShort = sentences.every(({ words }) => words.length <= MAX_WORDS_FOR_OFFERS);
  const given = sentences.map(pinsAlone);
  const byOrder = ([1, 2] as const).slice(0, highest).map((own) =>
    parser.annotate(given, {
      order: own,
      keep: CELLS,
      onError: "keep",
      confidence: own === order,
      alternatives: own === order && isShort ? MAX_OFFERS + 1 : undefined,
    }),
  );
  return requests.map(({ conllu, stale }, at) => {
    const trees = byOrder.map((own) => own[at]);
    const best = trees[order - 1];
    let sentence = sentences[at];
    if (stale === "all" && !best.error) sentence = revised(sentence, best, columns);
    if (stale === "blanks") sentence = withBlanksFilled(parser, sentence, order);
    const isOwn =
      !best.error &&
      isAmong(
        trees.map((tree) => revised(sentence, tree, columns)),
        sentence,
      );
    return { conllu: stale ? formatConllu(sentence) : conllu, review: reviewOf(sentence, best, trees, isOwn) };
  });
}
