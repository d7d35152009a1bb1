// The likeliest analysis that obeys the rules, by branch and bound. Each step takes a breach, and for each of its causes
// solves the sentence again with that choice banned. A solution's cost is the score that it gives up.
import { type Breach, type Cause, whatRulesSee } from "../../trees/ud-rules.ts";
import type { Choice, DecodedTree, WordTags } from "../component.ts";
import { type ArcWeights, type Example, type Prediction, TAG_COLUMNS } from "../network.ts";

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

/** A ban on an arc has null for any head or any label. */
type Ban = { word: number } & ({ head: number | null; label: string | null } | { tags: string });

interface Solution {
  bans: readonly Ban[];
  heads: number[];
  /** `treeCost` is the score that the heads and labels give up, and `cost` adds what the tags give up. */
  treeCost: number;
  cost: number;
}

/** For this many steps the search is exact. After them it follows only the cheapest branch. */
const EXACT_STEPS = 16;
const MAX_STEPS = 150;
/** A branch that costs this much more than its parent is worse than the breach that it mends. */
const MAX_STEP_COST = 40;

/** A breach of nothing but given cells is the user's own, and stands. */
export function openBreaches(breaches: readonly Breach[], { heads, deprels, upos }: Example): Breach[] {
  function isOpen({ word, cell }: Cause): boolean {
    const [hasHead, hasLabel] = [heads[word - 1] !== null, deprels[word - 1] !== null];
    return !{ head: hasHead, label: hasLabel, arc: hasHead && hasLabel, tags: upos[word - 1] !== null }[cell];
  }
  const open = breaches.map(({ rule, causes }) => ({ rule, causes: causes.filter(isOpen) }));
  return open.filter(({ causes }) => causes.length > 0);
}

function banOf({ word, cell }: Cause, { heads, deprels, upos, feats }: Prediction): Ban {
  if (cell === "tags") return { word, tags: whatRulesSee(upos?.[word - 1], feats?.[word - 1]) };
  return { word, head: cell === "label" ? null : heads[word - 1], label: cell === "head" ? null : deprels[word - 1] };
}

/**
 * `first` is the analysis without rules, and `check` completes an analysis and finds its breaches. If the search finds
 * none that obeys every rule, it gives the first that broke fewest.
 */
export function searchWithin(first: Prediction, offers: Offers, check: (analysis: Prediction) => Breach[]): Prediction {
  const { size, values } = offers.weights;
  const start = offers.bestTree ?? offers.decode(offers.weights);
  if (!start) return first;
  let decodings = 0;

  function labelOf(word: number, head: number, bans: readonly Ban[]): Choice<string> | null {
    const banned: string[] = [];
    for (const ban of bans) {
      if (ban.word !== word || !("head" in ban) || (ban.head ?? head) !== head) continue;
      if (ban.label === null) return null;
      banned.push(ban.label);
    }
    const isAsFirst = banned.length === 0 && head === first.heads[word - 1];
    return isAsFirst ? { item: first.deprels[word - 1], regret: 0 } : offers.bestLabel(word, head, banned);
  }

  // Every solution below a ban asks again for the same tags.
  const tagsUnder = new Map<Ban | number, Choice<WordTags> | null>();
  function tagsOf(word: number, bans: readonly Ban[]): Choice<WordTags> | null {
    const own = bans.filter((ban) => "tags" in ban).filter((ban) => ban.word === word);
    const key = own.at(-1) ?? word;
    const banned = own.map(({ tags }) => tags);
    if (!tagsUnder.has(key)) tagsUnder.set(key, offers.bestTags(word, banned));
    return tagsUnder.get(key) ?? null;
  }

  /** The weights of the parent's problem differ only in the arcs that the bans name. */
  function weightsUnder(bans: readonly Ban[]): ArcWeights {
    const allowed = values.slice();
    for (const ban of bans.filter((own) => "head" in own)) {
      for (let head = ban.head ?? 0; head <= (ban.head ?? size - 1); head++) {
        const arc = ban.word * size + head;
        if (values[arc] > -Infinity) allowed[arc] = values[arc] - (labelOf(ban.word, head, bans)?.regret ?? Infinity);
      }
    }
    return { size, values: allowed };
  }

  function branch(parent: Solution, ban: Ban, bestScore: number): Solution {
    const [{ word }, bans] = [ban, [...parent.bans, ban]];
    const rise = (choiceUnder: (own: readonly Ban[]) => Choice<unknown> | null): number =>
      (choiceUnder(bans)?.regret ?? Infinity) - (choiceUnder(parent.bans)?.regret ?? 0);
    if ("tags" in ban) return { ...parent, bans, cost: parent.cost + rise((own) => tagsOf(word, own)) };

    let { heads, treeCost } = parent;
    if (++decodings <= offers.maxDecodings) {
      const tree = offers.decode(weightsUnder(bans));
      [heads, treeCost] = tree ? [[...tree.heads.subarray(1)], bestScore - tree.score] : [heads, Infinity];
    } else treeCost += rise((own) => labelOf(word, heads[word - 1], own));
    return { bans, heads, treeCost, cost: parent.cost + treeCost - parent.treeCost };
  }

  function analysisOf({ heads, bans }: Solution): Prediction {
    const deprels = heads.map((head, word) => labelOf(word + 1, head, bans)?.item as string);
    const analysis = { ...first, heads, deprels };
    for (const { word } of bans.filter((ban) => "tags" in ban)) {
      const tags = tagsOf(word, bans)?.item;
      for (const column of TAG_COLUMNS) analysis[column] = analysis[column]?.with(word - 1, tags?.[column] as string);
    }
    return analysis;
  }

  let open: Solution[] = [{ bans: [], heads: [...start.heads.subarray(1)], treeCost: 0, cost: 0 }];
  let [best, fewest] = [first, Infinity];
  for (let step = 0; step < MAX_STEPS && open.length > 0 && fewest > 0; step++) {
    const solution = open.reduce((cheapest, other) => (other.cost < cheapest.cost ? other : cheapest));
    const analysis = analysisOf(solution);
    const breaches = check(analysis);
    if (breaches.length < fewest) [best, fewest] = [analysis, breaches.length];

    let branches: Solution[] = [];
    // A breach that nothing mends must not keep the others from being mended.
    for (let next = 0; next < breaches.length && branches.length === 0; next++) {
      branches = breaches[next].causes
        .map((cause) => branch(solution, banOf(cause, analysis), start.score))
        .filter(({ cost }) => cost - solution.cost < MAX_STEP_COST);
    }
    open = step < EXACT_STEPS ? [...open.filter((other) => other !== solution), ...branches] : branches;
  }
  return best;
}
