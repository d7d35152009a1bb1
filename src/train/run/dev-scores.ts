import { totalWords } from "../../models/batches.ts";
import { type Example, type Prediction, TAG_COLUMNS } from "../../models/network.ts";
import { type Calibration, fitScaling } from "../../pipeline/calibration.ts";
import { spansOf } from "../../trees/entities.ts";
import { relationOf } from "../../trees/ud-rules.ts";

/**
 * Every score but `HeadsPerWord` is a percentage. A tag column is scored if the model fills it, and a pruner if the
 * model has one.
 */
export type DevScores = Record<"UAS" | "LAS", number> &
  Partial<
    Record<
      "UPOS" | "XPOS" | "Feats" | "Lemmas" | "Entities" | "PrunerRecall" | "HeadsPerWord" | "Tokens" | "Sentences",
      number
    >
  >;

const METRIC_OF = { upos: "UPOS", xpos: "XPOS", feats: "Feats" } as const;

/** Unlike the official scorer, this takes partial trees: it counts only the cells that are annotated. */
export function scoreDev(gold: readonly Example[], predictions: readonly Prediction[]): DevScores {
  function accuracy(
    isRight: (example: Example, prediction: Prediction, word: number) => boolean | null,
  ): number | undefined {
    let [right, total] = [0, 0];
    for (const [sentence, example] of gold.entries()) {
      for (let word = 0; word < example.forms.length; word++) {
        const verdict = isRight(example, predictions[sentence], word);
        if (verdict !== null) total++;
        if (verdict) right++;
      }
    }
    return total === 0 ? undefined : Math.round((10_000 * right) / total) / 100;
  }

  const scores: DevScores = {
    UAS:
      accuracy(({ heads }, predicted, word) => (heads[word] === null ? null : heads[word] === predicted.heads[word])) ??
      0,
    LAS:
      accuracy(({ heads, deprels }, predicted, word) => {
        const deprel = deprels[word];
        if (heads[word] === null || deprel === null) return null;
        // As in CoNLL 2018, subtypes do not count.
        return heads[word] === predicted.heads[word] && relationOf(deprel) === relationOf(predicted.deprels[word]);
      }) ?? 0,
  };
  for (const column of TAG_COLUMNS) {
    const score = accuracy((example, predicted, word) => {
      const [given, tags] = [example[column][word], predicted[column]];
      return given === null || !tags ? null : given === tags[word];
    });
    if (score !== undefined) scores[METRIC_OF[column]] = score;
  }
  const lemmas = accuracy(({ lemmas: given }, { lemma }, word) =>
    given?.[word] && lemma ? given[word] === lemma[word] : null,
  );
  if (lemmas !== undefined) scores.Lemmas = lemmas;
  const entities = entityF1(gold, predictions);
  if (entities !== undefined) scores.Entities = entities;
  if (predictions.every(({ candidates }) => candidates)) {
    scores.PrunerRecall = accuracy(({ heads }, { candidates }, word) => {
      const head = heads[word];
      return head === null ? null : Boolean(candidates?.includes((word + 1) * (heads.length + 1) + head));
    });
    const arcs = predictions.reduce((total, { candidates }) => total + (candidates?.length ?? 0), 0);
    scores.HeadsPerWord = Math.round((100 * arcs) / totalWords(gold)) / 100;
  }
  return scores;
}

/** An entity is right only if its type and both its ends are, as in CoNLL-2003. */
function entityF1(gold: readonly Example[], predictions: readonly Prediction[]): number | undefined {
  let [right, total] = [0, 0];
  for (const [sentence, { entities: tags }] of gold.entries()) {
    const found = predictions[sentence].entities;
    if (!tags || !found) continue;
    const wanted = spansOf(tags).map((span) => JSON.stringify(span));
    right += found.filter((span) => wanted.includes(JSON.stringify(span))).length;
    total += wanted.length + found.length;
  }
  return total === 0 ? undefined : Math.round((20_000 * right) / total) / 100;
}

/** A dev set has far fewer entities than arcs, so their F1 is noisier than LAS, and counts for less. */
const ENTITY_WEIGHT = 0.2;
const meritOf = ({ LAS, Entities = 0 }: DevScores): number => LAS + ENTITY_WEIGHT * Entities;

export const isBetter = (scores: DevScores, best: DevScores): boolean =>
  meritOf(scores) > meritOf(best) || (meritOf(scores) === meritOf(best) && scores.UAS > best.UAS);

/** A label's confidence is conditional on its head, so it is fitted on the words whose head is right. */
export function fitCalibration(gold: readonly Example[], predictions: readonly Prediction[]): Calibration {
  const outcomes: Record<keyof Calibration, { probability: number; right: boolean }[]> = { head: [], deprel: [] };
  for (const [sentence, { heads, deprels, confidence }] of predictions.entries()) {
    for (const [word, head] of gold[sentence].heads.entries()) {
      if (head === null || !confidence) continue;
      outcomes.head.push({ probability: confidence.head[word], right: head === heads[word] });
      const deprel = gold[sentence].deprels[word];
      if (head !== heads[word] || deprel === null) continue;
      outcomes.deprel.push({ probability: confidence.deprel[word], right: deprel === deprels[word] });
    }
  }
  return { head: fitScaling(outcomes.head), deprel: fitScaling(outcomes.deprel) };
}
