// Each part of a network keeps what it has learnt since the last evaluation only if its own dev score rose.
import type { Example, Part } from "../models/network.ts";
import { elementsOf } from "../nn/matrix.ts";
import { startFrom } from "../nn/trainable.ts";
import { scoreDev } from "./dev-scores.ts";
import { partState, type RunState, type Verdict } from "./run-state.ts";
import type { Trainer } from "./trainer.ts";

export const unfinishedParts = ({ parts }: Trainer, state: RunState): Part[] =>
  parts.filter((part) => !partState(state, part).finished);

/** Afterwards the trainer and `best` both hold every part's best weights. Returns the verdicts by the parts' names. */
export async function keepOrRollBack(
  trainer: Trainer,
  dev: readonly Example[],
  state: RunState,
  best: ReadonlyMap<string, Float32Array>,
): Promise<Record<string, Verdict>> {
  const verdicts: Record<string, Verdict> = {};
  for (const part of unfinishedParts(trainer, state)) {
    const score = scoreDev(dev, await trainer.predict(dev, { given: part.given }))[part.metric];
    const verdict = judge(state, part, score);
    verdicts[part.prefix.slice(0, -1) || "network"] = verdict;
    for (const parameter of trainer.parameters.filter(({ name }) => name.startsWith(part.prefix))) {
      const kept = best.get(parameter.name) as Float32Array;
      if (verdict.outcome === "kept") kept.set(elementsOf(parameter.average));
      else startFrom(parameter, kept);
    }
  }
  await trainer.refresh();
  return verdicts;
}

/** Also notes the score in the part's state. A part that the dev set cannot score keeps its latest weights. */
export function judge(state: RunState, part: Part, score: number | undefined): Verdict {
  const own = partState(state, part);
  const loss = Number((own.recentLoss / state.sinceEvaluation.words).toPrecision(4));
  if (score === undefined) return { loss, outcome: "kept" };
  const gained = own.best === null || score > own.best;
  own.finished = own.latest !== null && score < own.latest.score && loss > own.latest.loss;
  own.latest = { score, loss };
  if (gained) own.best = score;
  return { score, loss, outcome: gained ? "kept" : own.finished ? "stopped" : "rolled back" };
}
