// A few hundred sentences teach a model their style, but also shake loose some of what it knew. Weights that lie
// between the starting model's and the adapted ones usually beat both (Wortsman et al. 2022).
import { type Example, type Prediction, TAG_COLUMNS } from "../../models/network.ts";
import { startFrom, type Trainable } from "../../nn/trainable.ts";
import type { Trainer } from "../optimize/trainer.ts";

/** This makes a one-sided test at 5%, since a dev set of a few sentences must not overrule the blend by chance. */
const SIGNIFICANT_DEVIATIONS = 1.645;

type Check = (gold: Example, found: Prediction, word: number) => boolean;
const CHECKS: Check[] = [
  (gold, found, word) => gold.heads[word] === found.heads[word] && gold.deprels[word] === found.deprels[word],
  (gold, found, word) => gold.lemmas?.[word] === found.lemma?.[word],
  ...TAG_COLUMNS.map(
    (column): Check =>
      (gold, found, word) =>
        gold[column][word] === found[column]?.[word],
  ),
];

/**
 * Moves `weights` back towards their start by `share`, and returns true; or leaves them, and returns
 * false, if that would clearly lose arcs, lemmas or tags. Rows that the starting model lacks stay as they were learnt.
 */
export async function blendWithStart(
  trainer: Trainer,
  weights: Map<string, Float32Array>,
  startOf: (parameter: Trainable) => Float32Array | undefined,
  share: number,
  dev: readonly Example[],
): Promise<boolean> {
  const blended = new Map<string, Float32Array>();
  for (const parameter of trainer.parameters) {
    const [values, start = []] = [Float32Array.from(weights.get(parameter.name) ?? []), startOf(parameter)];
    for (let i = 0; i < start.length; i++) values[i] += share * (start[i] - values[i]);
    blended.set(parameter.name, values);
  }
  function predictWith(own: ReadonlyMap<string, Float32Array>): Promise<Prediction[]> {
    for (const parameter of trainer.parameters) startFrom(parameter, own.get(parameter.name) as Float32Array);
    return trainer.predict(dev);
  }
  const [before, after] = [await predictWith(weights), await predictWith(blended)];
  const marks = (predictions: readonly Prediction[], isRight: Check): boolean[] =>
    dev.flatMap((gold, sentence) => gold.forms.map((_, word) => isRight(gold, predictions[sentence], word)));
  if (CHECKS.some((check) => isClearlyWorse(marks(after, check), marks(before, check)))) return false;
  for (const [name, values] of blended) weights.set(name, values);
  return true;
}

/** Compares which words two models get right, by McNemar's test. */
function isClearlyWorse(ours: readonly boolean[], theirs: readonly boolean[]): boolean {
  const lost = ours.filter((isRight, word) => !isRight && theirs[word]).length;
  const won = ours.filter((isRight, word) => isRight && !theirs[word]).length;
  return lost - won > SIGNIFICANT_DEVIATIONS * Math.sqrt(lost + won);
}
