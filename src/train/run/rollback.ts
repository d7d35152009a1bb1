// Each subnetwork keeps what it has learnt since the last evaluation only if its own dev score rose.
import type { Example, Subnetwork } from "../../models/network.ts";
import { elementsOf } from "../../nn/matrix.ts";
import { startFrom } from "../../nn/trainable.ts";
import type { Trainer } from "../optimize/trainer.ts";
import { scoreDev } from "./dev-scores.ts";
import { progressOf, type RunState, type Verdict } from "./state.ts";

export const unfinishedSubnetworks = ({ subnetworks }: Trainer, state: RunState): Subnetwork[] =>
  subnetworks.filter((subnetwork) => !progressOf(state, subnetwork).finished);

/** Afterwards the trainer and `best` both hold every subnetwork's best weights. Returns the verdicts by name. */
export async function keepOrRollBack(
  trainer: Trainer,
  dev: readonly Example[],
  state: RunState,
  best: ReadonlyMap<string, Float32Array>,
): Promise<Record<string, Verdict>> {
  const verdicts: Record<string, Verdict> = {};
  for (const subnetwork of unfinishedSubnetworks(trainer, state)) {
    const score = scoreDev(dev, await trainer.predict(dev, { given: subnetwork.given }))[subnetwork.metric];
    const verdict = judge(state, subnetwork, score);
    verdicts[subnetwork.prefix.slice(0, -1) || "network"] = verdict;
    for (const parameter of trainer.parameters.filter(({ name }) => name.startsWith(subnetwork.prefix))) {
      const kept = best.get(parameter.name) as Float32Array;
      if (verdict.outcome === "kept") kept.set(elementsOf(parameter.average));
      else startFrom(parameter, kept);
    }
  }
  await trainer.refresh();
  return verdicts;
}

/**
 * Decides whether a subnetwork keeps its latest weights, and notes its score in the run's state. One that the dev set
 * cannot score always keeps them.
 */
export function judge(state: RunState, subnetwork: Subnetwork, score: number | undefined): Verdict {
  const own = progressOf(state, subnetwork);
  const loss = Number((own.recentLoss / state.sinceEvaluation.words).toPrecision(4));
  if (score === undefined) return { loss, outcome: "kept" };
  const gained = own.best === null || score > own.best;
  own.finished = own.latest !== null && score < own.latest.score && loss > own.latest.loss;
  own.latest = { score, loss };
  if (gained) own.best = score;
  return { score, loss, outcome: gained ? "kept" : own.finished ? "stopped" : "rolled back" };
}
