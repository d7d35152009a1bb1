// The likeliest analysis that obeys the rules, by branch and bound. Each step takes a breach, and for each of its causes
// solves the sentence again with that choice banned. A solution's cost is the score that it gives up.
import { type Breach, type Cause, whatRulesSee } from "../../trees/ud-rules.ts";
import type { Choice, DecodedTree, WordTags } from "../component.ts";
import { type ArcWeights, type Example, emptyPrediction, type Prediction, TAG_COLUMNS } from "../network.ts";

/** What a network offers for one sentence. Words count from 1, and null means that nothing is left to choose. */
export interface Offers {
  /** Each arc's weight with its best label. */
  weights: ArcWeights;
  decode(weights: ArcWeights): DecodedTree | null;
  /** What `decode` gives for `weights`, if that is known already. */
  bestTree?: DecodedTree;
  /** The search calls `decode` at most this often, and after that changes only labels and tags. */
  maxDecodings: number;
  bestLabel(word: number, head: number, banned: readonly string[]): Choice<string> | null;
  /** `banned` holds results of `whatRulesSee`. */
  bestTags(word: number, banned: readonly string[]): Choice<WordTags> | null;
}

/** The best choice that is left under some bans. */
interface Left<Item> extends Choice<Item> {
  banned: readonly string[];
}

/** The label that is left for each head of a word. It is null if the arc is banned, and missing if no ban names it. */
type LabelsLeft = readonly (Left<string> | null | undefined)[];

/** The best analysis under some bans. Its arrays have an entry for each node. */
interface Solution {
  labelsLeft: readonly (LabelsLeft | null)[];
  tagsLeft: readonly (Left<WordTags> | null)[];
  heads: Int32Array;
  /** `treeCost` is the score that the heads and labels give up, and `cost` adds what the tags give up. */
  treeCost: number;
  cost: number;
}

interface Search {
  readonly first: Prediction;
  readonly offers: Offers;
  readonly bestScore: number;
  decodings: number;
  /** The weights of the latest decoding, and the bans that they are under. */
  readonly weights: ArcWeights;
  labelsLeft: Solution["labelsLeft"];
}

/** For this many steps the search is exact. After them it follows only the cheapest branch. */
const EXACT_STEPS = 16;
const MAX_STEPS = 150;
/** A branch that costs this much more than its parent is worse than the breach that it mends. */
const MAX_STEP_COST = 40;

/** A breach of nothing but given cells is the user's own, and stands. */
export function openBreaches(breaches: readonly Breach[], { heads, deprels, upos }: Example): Breach[] {
  function isOpen({ word, cell }: Cause): boolean {
    if (cell === "tags") return upos[word - 1] === null;
    return (cell !== "label" && heads[word - 1] === null) || (cell !== "head" && deprels[word - 1] === null);
  }
  const open = breaches.map(({ rule, causes }) => ({ rule, causes: causes.filter(isOpen) }));
  return open.filter(({ causes }) => causes.length > 0);
}

/**
 * `first` is the analysis without rules, and `check` completes an analysis and finds its breaches. If the search finds
 * none that obeys every rule, it gives the first that broke fewest.
 */
export function searchWithin(first: Prediction, offers: Offers, check: (analysis: Prediction) => Breach[]): Prediction {
  const start = offers.bestTree ?? offers.decode(offers.weights);
  if (!start) return first;
  const noBans = new Array<null>(start.heads.length).fill(null);
  const weights = { size: offers.weights.size, values: offers.weights.values.slice() };
  const search: Search = { first, offers, bestScore: start.score, decodings: 0, weights, labelsLeft: noBans };

  let open: Solution[] = [{ labelsLeft: noBans, tagsLeft: noBans, heads: start.heads, treeCost: 0, cost: 0 }];
  let best = first;
  let fewest = Infinity;
  for (let step = 0; step < MAX_STEPS && open.length > 0 && fewest > 0; step++) {
    const solution = takeCheapest(open);
    const analysis = analysisOf(search, solution);
    const breaches = check(analysis);
    if (breaches.length < fewest) {
      best = analysis;
      fewest = breaches.length;
    }

    if (step >= EXACT_STEPS) open = [];
    // A breach that nothing mends must not keep the others from being mended.
    for (let next = 0, waiting = open.length; next < breaches.length && open.length === waiting; next++) {
      for (const cause of breaches[next].causes) {
        const branch = (cause.cell === "tags" ? banTags : banArc)(search, solution, cause, analysis);
        if (branch && branch.cost - solution.cost < MAX_STEP_COST) open.push(branch);
      }
    }
  }
  return best;
}

function takeCheapest(open: Solution[]): Solution {
  let cheapest = 0;
  for (let at = 1; at < open.length; at++) if (open[at].cost < open[cheapest].cost) cheapest = at;
  return open.splice(cheapest, 1)[0];
}

function analysisOf({ first, offers }: Search, { heads, labelsLeft, tagsLeft }: Solution): Prediction {
  const analysis = Object.assign(emptyPrediction(), first);
  analysis.heads = first.heads.slice();
  analysis.deprels = first.deprels.slice();
  for (let word = 1; word < heads.length; word++) {
    const head = heads[word];
    const label =
      labelsLeft[word]?.[head] ?? (head === first.heads[word - 1] ? null : offers.bestLabel(word, head, []));
    analysis.heads[word - 1] = head;
    if (label) analysis.deprels[word - 1] = label.item;
    const tags = tagsLeft[word];
    if (tags) retag(analysis, word - 1, tags.item);
  }
  return analysis;
}

function retag(analysis: Prediction, word: number, tags: WordTags): void {
  for (const column of TAG_COLUMNS) analysis[column] = analysis[column]?.with(word, tags[column] as string);
}

const leftUnder = <Item>(banned: readonly string[], choice: Choice<Item> | null): Left<Item> | null =>
  choice && { item: choice.item, regret: choice.regret, banned };

/** Bans all the tags of a word that the rules cannot tell from its present ones. */
function banTags({ offers }: Search, parent: Solution, { word }: Cause, { upos, feats }: Prediction): Solution | null {
  const { labelsLeft, tagsLeft, heads, treeCost } = parent;
  const banned = (tagsLeft[word]?.banned ?? []).concat(whatRulesSee(upos?.[word - 1], feats?.[word - 1]));
  const tags = leftUnder(banned, offers.bestTags(word, banned));
  if (!tags) return null;
  const cost = parent.cost + (tags.regret - (tagsLeft[word]?.regret ?? 0));
  return { labelsLeft, tagsLeft: tagsLeft.with(word, tags), heads, treeCost, cost };
}

/** Bans a word's present head, its present label under any head, or the two together. */
function banArc(search: Search, parent: Solution, { word, cell }: Cause, { deprels }: Prediction): Solution | null {
  const { offers } = search;
  let { heads, treeCost } = parent;
  const before = parent.labelsLeft[word] ?? new Array<undefined>(heads.length).fill(undefined);
  const after = before.slice();
  const present = heads[word];
  const decodes = ++search.decodings <= offers.maxDecodings;
  const namesEveryHead = cell === "label" && decodes;
  for (let head = 0; head < heads.length; head++) {
    if (before[head] === null || head === word || (head !== present && !namesEveryHead)) continue;
    const banned = (before[head]?.banned ?? []).concat(deprels[word - 1]);
    after[head] = cell === "head" ? null : leftUnder(banned, offers.bestLabel(word, head, banned));
  }
  const labelsLeft = parent.labelsLeft.with(word, after);

  if (decodes) {
    const tree = offers.decode(weightsUnder(search, labelsLeft));
    if (!tree) return null;
    heads = tree.heads;
    treeCost = search.bestScore - tree.score;
  } else treeCost += (after[present]?.regret ?? Infinity) - (before[present]?.regret ?? 0);
  return { labelsLeft, tagsLeft: parent.tagsLeft, heads, treeCost, cost: parent.cost + treeCost - parent.treeCost };
}

/** An arc that a ban names loses the regret of the label that is left to it. */
function weightsUnder(search: Search, labelsLeft: Solution["labelsLeft"]): ArcWeights {
  const { size, values } = search.weights;
  const free = search.offers.weights.values;
  for (let word = 1; word < size; word++) {
    const labels = labelsLeft[word];
    for (let head = 0; labels !== search.labelsLeft[word] && head < size; head++) {
      const label = labels?.[head];
      values[word * size + head] = free[word * size + head] - (label === null ? Infinity : (label?.regret ?? 0));
    }
  }
  search.labelsLeft = labelsLeft;
  return search.weights;
}
