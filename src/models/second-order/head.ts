// Consecutive siblings and grandparents on top of the arcs' weights, searched with AD³.
import { gatherArcScores } from "../../decode/arc-graph.ts";
import type { ArcScores } from "../../decode/arc-scores.ts";
import { enumerateParts, type PartLayout, type PartScores } from "../../decode/parts.ts";
import { bestSecondOrderTree, relaxSecondOrder } from "../../decode/second-order.ts";
import type { Sides } from "../../decode/sides.ts";
import { treeIndicators } from "../../decode/tree-parts.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import type { ViolationSearch } from "../biaffine/hinge-loss.ts";
import type { DecodedTree } from "../component.ts";
import type { Batch } from "../encoder/batch.ts";
import { type Candidates, withArcsOf } from "./candidates.ts";
import {
  addPartGradient,
  createPartScorer,
  type PartTables,
  scoreTriples,
  type TripleScores,
  type Triples,
} from "./part-scorer.ts";
import { PART_TYPES, type SecondOrderSettings } from "./settings.ts";

/** At parse time, `settings` may differ from those of training. */
export type SecondOrderHead = (
  tape: Tape,
  states: Tensor,
  batch: Batch,
  settings: SecondOrderSettings,
) => SecondOrderBatch;

type PartType = (typeof PART_TYPES)[number];

export function createSecondOrderHead(
  parameters: Parameters,
  trained: SecondOrderSettings & { dropout: number },
  inputs: number,
): SecondOrderHead {
  const scorers = PART_TYPES.map((type) => {
    const options = { inputs, size: trained.parts.size, dropout: trained.dropout, closes: type === "siblings" };
    return trained[type] ? createPartScorer(within(parameters, type), options) : null;
  });
  return (tape, states, batch, settings) => {
    const [siblings, grandparents] = PART_TYPES.map(
      (type, at) => (settings[type] && scorers[at]?.(tape, states, batch)) || null,
    );
    return new SecondOrderBatch(siblings, grandparents, settings.ad3, batch.count);
  };
}

interface Problem extends Record<PartType, TripleScores | null> {
  readonly layout: PartLayout;
  readonly scores: PartScores;
}

/**
 * Lists the parts of the sides that have a choice. The others are in every tree, so their scores would decide nothing
 * and get no gradient. `firstPart` has where the parts of each slot begin.
 */
function openParts({ firstSlot }: Sides, hasChoice: Int32Array, firstPart: Int32Array): number[] {
  const parts: number[] = [];
  for (let side = 0; side < hasChoice.length; side++) {
    if (!hasChoice[side]) continue;
    for (let part = firstPart[firstSlot[side]]; part < firstPart[firstSlot[side + 1]]; part++) parts.push(part);
  }
  return parts;
}

export class SecondOrderBatch {
  private readonly siblings: PartTables | null;
  private readonly grandparents: PartTables | null;
  private readonly ad3: SecondOrderSettings["ad3"];
  /** A sentence that breaks a rule of UD is decoded several times, all on one budget. */
  private readonly stepsLeft: Float64Array;
  /** The sides that had a choice when some candidates were first searched. Later searches score the same parts. */
  private readonly choices = new Map<Candidates, Int32Array>();

  constructor(
    siblings: PartTables | null,
    grandparents: PartTables | null,
    ad3: SecondOrderSettings["ad3"],
    sentences: number,
  ) {
    this.siblings = siblings;
    this.grandparents = grandparents;
    this.ad3 = ad3;
    this.stepsLeft = new Float64Array(sentences).fill(ad3.maxSteps);
  }

  /** The search takes at most `maxSteps`. The score leaves out the parts that every tree over the candidates has. */
  decode(
    sentence: number,
    candidates: Candidates,
    weights: ArcScores,
    maxSteps = Infinity,
  ): DecodedTree & { certified: boolean } {
    const { layout, scores } = this.problemOf(sentence, weights, candidates);
    // An iteration of AD³ visits every arc and part.
    const steps = layout.arcs.count + layout.siblings.count + layout.grandparents.count;
    const budget = Math.floor(Math.min(this.stepsLeft[sentence], maxSteps) / steps);
    const { heads, score, status, iterations } = bestSecondOrderTree(layout, scores, this.ad3, budget);
    this.stepsLeft[sentence] -= iterations * steps;
    return { heads, score, certified: status === "certified" };
  }

  /** The relaxed search of the hinge loss. The gold arcs count as candidates. */
  search(sentence: number, candidates: Candidates): ViolationSearch {
    return (weights, goldHeads) => {
      const problem = this.problemOf(sentence, weights, withArcsOf(goldHeads, candidates));
      const { layout, scores } = problem;
      const { trainingIterations: maxIterations, stepSize } = this.ad3;
      const found = relaxSecondOrder(layout, scores, { maxIterations, stepSize }).values;
      const gold = treeIndicators(layout, goldHeads);
      const { size, count, head, dep } = layout.arcs;
      const arcs = new Float64Array(size * size);
      for (let arc = 0; arc < count; arc++) arcs[dep[arc] * size + head[arc]] = found.arcs[arc];

      function forEachDifference(visit: (scores: TripleScores, place: number, difference: number) => void): void {
        for (const type of PART_TYPES) {
          const [own, z, zGold] = [problem[type], found[type], gold[type]];
          for (let place = 0; own && place < own.parts.length; place++) {
            const part = own.parts[place];
            if (z[part] !== zGold[part]) visit(own, place, z[part] - zGold[part]);
          }
        }
      }
      let partLoss = 0;
      forEachDifference(({ values, parts }, place, difference) => {
        partLoss += values[parts[place]] * difference;
      });
      return { arcs, partLoss, addPartGradients: () => forEachDifference(addPartGradient) };
    };
  }

  private problemOf(sentence: number, weights: ArcScores, candidates: Candidates): Problem {
    const layout = enumerateParts(weights, candidates);
    const { sides, siblings: sibling, grandparents: chain } = layout;
    const hasChoice = this.choices.get(candidates) ?? sides.hasChoice;
    this.choices.set(candidates, hasChoice);
    const score = (tables: PartTables | null, triples: Triples, firstPart: Int32Array): TripleScores | null =>
      tables && scoreTriples(tables, sentence, triples, openParts(sides, hasChoice, firstPart));
    const siblings = score(this.siblings, { h: sibling.head, m: sibling.inner, r: sibling.outer }, sides.firstSibling);
    const grandparents = score(
      this.grandparents,
      { h: chain.head, m: chain.dep, r: chain.grandparent },
      sides.firstGrandparent,
    );
    const scores = {
      arcs: gatherArcScores(layout.arcs, weights),
      siblings: siblings?.values,
      grandparents: grandparents?.values,
    };
    return { layout, scores, siblings, grandparents };
  }
}
