// Each part of a network keeps what it has learnt since the last evaluation only if its own dev score rose.
import type { Example, Part } from "../models/network.ts";
import { elementsOf } from "../nn/matrix.ts";
import { startFrom } from "../nn/trainable.ts";
import { scoreDev } from "./dev-scores.ts";
import { partState, type RunState } from "./run-state.ts";
import type { Trainer } from "./trainer.ts";

export const unfinishedParts = ({ parts }: Trainer, state: RunState): Part[] =>
  parts.filter((part) => !partState(state, part).finished);

/** Afterwards the trainer and `best` both hold every part's best weights. Returns whether any of them are new. */
export async function keepOrRollBack(
  trainer: Trainer,
  dev: readonly Example[],
  state: RunState,
  best: ReadonlyMap<string, Float32Array>,
): Promise<boolean> {
  let anyGained = false;
  for (const part of trainer.parts) {
    const own = partState(state, part);
    let gained = false;
    if (!own.finished) {
      const score = scoreDev(dev, await trainer.predict(dev, { given: part.given }))[part.metric];
      const loss = own.recentLoss / state.sinceEvaluation.words;
      // A part that the dev set cannot judge keeps its latest weights.
      gained = score === undefined || own.best === null || score > own.best;
      if (score !== undefined) {
        own.finished = own.latest !== null && score < own.latest.score && loss > own.latest.loss;
        own.latest = { score, loss };
        if (gained) own.best = score;
      }
    }
    for (const parameter of trainer.parameters.filter(({ name }) => name.startsWith(part.prefix))) {
      const kept = best.get(parameter.name) as Float32Array;
      if (gained) kept.set(elementsOf(parameter.average));
      else startFrom(parameter, kept);
    }
    anyGained ||= gained;
  }
  await trainer.refresh();
  return anyGained;
}
