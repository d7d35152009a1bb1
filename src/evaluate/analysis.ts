import type { Alignment } from "./align.ts";
import type { Node, Tree } from "./corpus.ts";
import { CRITERIA, type Criterion, isCorrect } from "./criteria.ts";
import { countWhere, type Score, type Share, scoreOf, shareOf } from "./score.ts";
import { depths, nonProjectiveDependents } from "./shape.ts";

/** The gold words of one range, such as "11-20", and how many of them have the right head and relation. */
export interface Bucket extends Share {
  range: string;
}

/** A share judged by heads alone, and by heads and relations. */
export interface AttachmentShares {
  unlabelled: Share;
  labelled: Share;
}

/** LAS over the words that have this universal relation. */
export interface RelationScore extends Score {
  relation: string;
}

/** Words of the relation `gold` that the system gave the relation `system`. */
export interface Confusion {
  gold: string;
  system: string;
  count: number;
  /** How many of the mislabelled words have the right head. */
  rightHead: number;
}

/**
 * Where a system goes wrong, after Fonseca & Martins (2020). Everything goes by the gold trees, so that systems with
 * different tokenisations share their totals. A gold word that the system tokenised differently is wrong.
 */
export interface Analysis {
  bySentenceLength: Bucket[];
  byDependencyLength: Bucket[];
  byDepth: Bucket[];
  /** The share of sentences that have the right words, all rightly attached. */
  sentenceMatch: AttachmentShares;
  /** The share of words that are given exactly their gold dependents, among those that have any. */
  modifierSetMatch: AttachmentShares;
  nonProjectiveRecall: AttachmentShares;
  /** The score of each relation, beginning with the commonest in the gold data. */
  relations: RelationScore[];
  /** Every pair of relations that was confused, beginning with the commonest. */
  confusions: Confusion[];
}

export function analysisOf(alignment: Alignment): Analysis {
  const { trees, nodes } = alignment.gold;
  const sentences = trees.filter((tree) => tree.nodes.some(isScored));
  const heads = nodes.filter((node) => node.scored && node.dependents.some(isScored));
  const nonProjective = trees.flatMap(nonProjectiveDependents).filter(isScored);
  return {
    ...bucketsOf(alignment),
    sentenceMatch: matchOf(sentences, sentenceJudge(alignment)),
    modifierSetMatch: matchOf(heads, (head, criterion) => hasRightModifiers(head, criterion, alignment)),
    nonProjectiveRecall: matchOf(nonProjective, (node, criterion) => isCorrect(node, criterion, alignment)),
    relations: relationScores(alignment),
    confusions: confusionsOf(alignment),
  };
}

const isScored = (node: Node): boolean => node.scored;

const SENTENCE_RANGES = ["1-10", "11-20", "21-30", "31-40", "41-50", "51+"];
const STEP_RANGES = ["root", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10+"];

function bucketsOf(alignment: Alignment): Pick<Analysis, "bySentenceLength" | "byDependencyLength" | "byDepth"> {
  const words = alignment.gold.trees.flatMap((tree) => {
    const depth = depths(tree);
    return tree.nodes.filter(isScored).map((node) => ({
      correct: isCorrect(node, CRITERIA.LAS, alignment),
      sentenceLength: tree.nodes.length,
      dependencyLength: node.head ? Math.abs(node.head.word.id - node.word.id) : 0,
      depth: depth[node.word.id],
    }));
  });
  const bucketed = (ranges: string[], indexOf: (word: (typeof words)[number]) => number): Bucket[] =>
    ranges.map((range, index) => {
      const members = words.filter((word) => Math.min(indexOf(word), ranges.length - 1) === index);
      return { range, ...shareOf(members, (word) => word.correct) };
    });
  return {
    bySentenceLength: bucketed(SENTENCE_RANGES, (word) => Math.floor((word.sentenceLength - 1) / 10)),
    byDependencyLength: bucketed(STEP_RANGES, (word) => word.dependencyLength),
    byDepth: bucketed(STEP_RANGES, (word) => word.depth),
  };
}

type Judge<Item> = (item: Item, criterion: Criterion) => boolean;

function matchOf<Item>(items: readonly Item[], isRight: Judge<Item>): AttachmentShares {
  return {
    unlabelled: shareOf(items, (item) => isRight(item, CRITERIA.UAS)),
    labelled: shareOf(items, (item) => isRight(item, CRITERIA.LAS)),
  };
}

function sentenceJudge(alignment: Alignment): Judge<Tree> {
  const treeOf = new Map<Node | undefined, Tree>();
  for (const tree of alignment.system.trees) for (const node of tree.nodes) treeOf.set(node, tree);
  return (tree, criterion) => {
    const words = tree.nodes.filter(isScored);
    // A system sentence that runs on into the next one has all these words right, and yet is another tree.
    const found = treeOf.get(alignment.partners.get(words[0]))?.nodes ?? [];
    return countWhere(found, isScored) === words.length && words.every((node) => isCorrect(node, criterion, alignment));
  };
}

function hasRightModifiers(head: Node, criterion: Criterion, alignment: Alignment): boolean {
  const expected = head.dependents.filter(isScored);
  const found = alignment.partners.get(head)?.dependents ?? [];
  return (
    countWhere(found, isScored) === expected.length && expected.every((node) => isCorrect(node, criterion, alignment))
  );
}

/** Compares by code unit, so that the order is the same in every locale. */
const alphabetically = (a: string, b: string): number => Number(a > b) - Number(a < b);

function relationScores(alignment: Alignment): RelationScore[] {
  const tallies = new Map<string, { correct: number; gold: number; system: number }>();
  const tallyOf = ({ relation }: Node) => {
    const tally = tallies.get(relation) ?? { correct: 0, gold: 0, system: 0 };
    tallies.set(relation, tally);
    return tally;
  };
  for (const node of alignment.system.nodes.filter(isScored)) tallyOf(node).system++;
  for (const node of alignment.gold.nodes.filter(isScored)) {
    tallyOf(node).gold++;
    if (isCorrect(node, CRITERIA.LAS, alignment)) tallyOf(node).correct++;
  }
  return [...tallies]
    .map(([relation, { correct, gold, system }]) => ({ relation, ...scoreOf(correct, gold, system) }))
    .sort((a, b) => b.gold - a.gold || alphabetically(a.relation, b.relation));
}

function confusionsOf(alignment: Alignment): Confusion[] {
  const confusions = new Map<string, Confusion>();
  for (const [gold, system] of alignment.partners) {
    if (!gold.scored || gold.relation === system.relation) continue;
    // A universal relation holds no colon, so the key is unambiguous.
    const key = `${gold.relation}:${system.relation}`;
    const confusion = confusions.get(key) ?? { gold: gold.relation, system: system.relation, count: 0, rightHead: 0 };
    confusions.set(key, confusion);
    confusion.count++;
    if (isCorrect(gold, CRITERIA.UAS, alignment)) confusion.rightHead++;
  }
  return [...confusions.values()].sort(
    (a, b) => b.count - a.count || alphabetically(a.gold, b.gold) || alphabetically(a.system, b.system),
  );
}
