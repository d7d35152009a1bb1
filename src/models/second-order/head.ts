// Consecutive siblings and grandparents on top of the arcs' weights, searched with AD³.
import { gatherArcScores } from "../../decode/arc-graph.ts";
import type { ArcScores } from "../../decode/arc-scores.ts";
import { enumerateParts, type PartLayout, type PartScores } from "../../decode/parts.ts";
import { bestSecondOrderTree, relaxSecondOrder } from "../../decode/second-order.ts";
import { treeIndicators } from "../../decode/tree-parts.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import type { ViolationSearch } from "../biaffine/hinge-loss.ts";
import type { Batch } from "../encoder/batch.ts";
import { type Candidates, restrictTo } from "./candidates.ts";
import { createPartScorer, type TripleScores, type Triples } from "./part-scorer.ts";
import { PART_TYPES, type SecondOrderSettings } from "./settings.ts";

export interface SecondOrderBatch {
  /** The relaxed search of the hinge loss. The gold arcs count as candidates. */
  search(sentence: number, candidates: Candidates): ViolationSearch;
  decode(
    sentence: number,
    candidates: Candidates,
    weights: ArcScores,
  ): { heads: Int32Array; score: number; certified: boolean };
}

/** At parse time, `settings` may differ from those of training. */
export type SecondOrderHead = (
  tape: Tape,
  states: Tensor,
  batch: Batch,
  settings: SecondOrderSettings,
) => SecondOrderBatch;

type PartType = (typeof PART_TYPES)[number];

const TRIPLES_OF: Record<PartType, (layout: PartLayout) => Triples> = {
  siblings: ({ siblings: { head, inner, outer } }) => ({ h: head, m: inner, r: outer }),
  grandparents: ({ grandparents: { head, dep, grandparent } }) => ({ h: head, m: dep, r: grandparent }),
};

/** An iteration of AD³ visits every arc and part. */
const stepsOfIteration = ({ arcs, siblings, grandparents }: PartLayout): number =>
  arcs.count + siblings.head.length + grandparents.head.length;

export function createSecondOrderHead(
  parameters: Parameters,
  trained: SecondOrderSettings & { dropout: number },
  inputs: number,
): SecondOrderHead {
  const scorers = PART_TYPES.filter((type) => trained[type]).map((type) => {
    const options = { inputs, size: trained.parts.size, dropout: trained.dropout, closes: type === "siblings" };
    return { type, scorer: createPartScorer(within(parameters, type), options) };
  });

  return (tape, states, batch, settings) => {
    const { ad3 } = settings;
    const inUse = scorers
      .filter(({ type }) => settings[type])
      .map(({ type, scorer }) => ({ type, score: scorer(tape, states, batch) }));

    // A sentence that breaks a rule of UD is decoded several times, all on one budget.
    const stepsLeft = batch.examples.map(() => ad3.maxSteps);

    function problemOf(
      sentence: number,
      weights: ArcScores,
    ): { layout: PartLayout; scores: PartScores; parts: [PartType, TripleScores][] } {
      const layout = enumerateParts(weights);
      const parts = inUse.map(({ type, score }): [PartType, TripleScores] => [
        type,
        score(sentence, TRIPLES_OF[type](layout)),
      ]);
      const partScores = Object.fromEntries(parts.map(([type, { values }]) => [type, values]));
      return { layout, parts, scores: { arcs: gatherArcScores(layout.arcs, weights), ...partScores } };
    }

    return {
      search: (sentence, candidates) => (weights, goldHeads) => {
        const { layout, scores, parts } = problemOf(sentence, restrictTo(weights, candidates, goldHeads));
        const found = relaxSecondOrder(layout, scores, {
          maxIterations: ad3.trainingIterations,
          stepSize: ad3.stepSize,
        }).values;
        const gold = treeIndicators(layout, goldHeads);
        const { size, count, head, dep } = layout.arcs;
        const arcs = new Float64Array(size * size);
        for (let arc = 0; arc < count; arc++) arcs[dep[arc] * size + head[arc]] = found.arcs[arc];

        function forEachDifference(visit: (scores: TripleScores, part: number, difference: number) => void): void {
          for (const [type, own] of parts) {
            const [z, zGold] = [found[type], gold[type]];
            for (let part = 0; part < z.length; part++)
              if (z[part] !== zGold[part]) visit(own, part, z[part] - zGold[part]);
          }
        }
        let partLoss = 0;
        forEachDifference(({ values }, part, difference) => {
          partLoss += values[part] * difference;
        });
        return {
          arcs,
          partLoss,
          addPartGradients: () => forEachDifference((own, part, difference) => own.addGradient(part, difference)),
        };
      },

      decode(sentence, candidates, weights) {
        const { layout, scores } = problemOf(sentence, restrictTo(weights, candidates));
        const steps = stepsOfIteration(layout);
        const budget = Math.floor(stepsLeft[sentence] / steps);
        const { heads, score, status, iterations } = bestSecondOrderTree(layout, scores, ad3, budget);
        stepsLeft[sentence] -= iterations * steps;
        return { heads, score, certified: status === "certified" };
      },
    };
  };
}
