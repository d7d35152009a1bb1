import { RootwardError } from "../../document/errors.ts";
import type { Example } from "../../models/network.ts";
import { Random } from "../../nn/random.ts";
import { notLearnt } from "../adapt/learnt.ts";
import type { TrainingSettings } from "../settings.ts";
import { hasLabelledArc } from "./examples.ts";

/** Holding out more sentences would slow every evaluation, and take data from training, without choosing any better. */
const MAX_HELD_OUT = 2000;

/** `learnt` is the record of the model that training starts from, which would score too well on what it has seen. */
export function holdOut(
  examples: Example[],
  { seed, holdOut: share, refit }: TrainingSettings,
  learnt: Uint8Array | undefined,
): Record<"train" | "dev", Example[]> {
  const scorable = examples.filter(hasLabelledArc);
  if (scorable.length < 2) {
    throw new RootwardError("TOO_FEW_TREES", "One tree is too few to hold any out. Give more, or give `dev`.");
  }
  const unseen = learnt ? notLearnt(learnt, scorable) : scorable;
  // New sentences are there to be learnt, so at least half of them stay.
  const spare = refit ? unseen.length : Math.floor(unseen.length / 2);
  const size = Math.min(MAX_HELD_OUT, Math.ceil(scorable.length * share), (learnt && spare) || Infinity);
  const held = new Set(new Random(seed, "hold-out").shuffled(spare > 0 ? unseen : scorable).slice(0, size));
  return { train: examples.filter((example) => !held.has(example)), dev: [...held] };
}
