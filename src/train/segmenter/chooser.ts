// Trains a chooser, for a model with a transformer whose segmenter splits too many tokens wrongly.
import {
  type ChooserWeights,
  chooserWeights,
  createRater,
  createTokenEncoder,
  type TokenEncoder,
} from "../../models/chooser.ts";
import type { BareModel } from "../../models/lists.ts";
import type { SubwordSplitter } from "../../models/transformer/subwords.ts";
import { Arena } from "../../nn/arena.ts";
import { type Kernels, Precision } from "../../nn/kernels.ts";
import { elementsOf, matrixOf, rowOf } from "../../nn/matrix.ts";
import { declareParameters, loadParameters, type Parameters, parametersFrom } from "../../nn/parameters.ts";
import { Random } from "../../nn/random.ts";
import { constant, Tape } from "../../nn/tape.ts";
import { cutIntoBatches } from "../../pipeline/batches.ts";
import { linearLearner, linearScore } from "../../text/forms/hashed.ts";
import { frequent } from "../../text/forms/vocabulary.ts";
import { areSameWords, bestOf, type Rating } from "../../text/segmenter/multiword.ts";
import { extractorsOf, linearTableOf } from "../../text/segmenter/segmenter.ts";
import type { TrainingData } from "../data/read.ts";
import { type Surface, withStopsApart } from "./surface.ts";
import { type Choice, choicesIn } from "./tokens.ts";

/** A chooser slows parsing by almost half, so it is kept only if it mends this share of the dev set's tokens. */
const MIN_GAIN = 0.01;
const LAYERS = 6;
/** The vectors of this many tokens take 300 MB. */
const MAX_TOKENS = 50_000;
const TOKENS_AT_ONCE = 750;
const EPOCHS = 8;
const RATES = { linear: 0.07, affixes: 1 };

const lengthOf = ({ forms }: Surface): number => forms.length;

function isWrong({ proposals, gold }: Choice, rate: Rating): boolean {
  const best = bestOf(proposals, rate);
  return best ? !areSameWords(best, gold ?? []) : gold !== undefined;
}

/** Minimises the cross-entropy of a softmax over each token's proposals and leaving it whole, which scores 0. */
function* learn(
  weights: ChooserWeights,
  affixes: readonly string[],
  choices: readonly Choice[],
  vectors: readonly Float32Array[],
  random: Random,
): Iterable<void> {
  const mean = elementsOf(weights.mean);
  for (const vector of vectors) for (let at = 0; at < mean.length; at++) mean[at] += vector[at] / vectors.length;
  // Each dimension's rate is as if the vectors had been standardized and then scaled to a length of 1.
  const rates = mean.map((centre, at) => {
    const squares = vectors.reduce((sum, vector) => sum + (vector[at] - centre) ** 2, 1e-9);
    return (RATES.affixes * vectors.length) / squares / mean.length;
  });
  const [update, rateFor] = [linearLearner(weights.linear, RATES.linear), createRater({ affixes }, weights)];
  const learnable = [...choices.keys()].filter((token) => {
    const { proposals, gold } = choices[token];
    return proposals.some((proposal) => !gold || areSameWords(proposal, gold));
  });
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const token of random.shuffled(learnable)) {
      const [{ proposals, gold = [] }, vector] = [choices[token], vectors[token]];
      const odds = proposals.map(rateFor(vector)).map((score) => Math.exp(Math.min(score, 30)));
      const total = odds.reduce((sum, own) => sum + own, 1);
      const right = proposals.findIndex((proposal) => areSameWords(proposal, gold));
      for (const [place, proposal] of proposals.entries()) {
        const gradient = odds[place] / total - Number(place === right);
        update(proposal.features, gradient);
        const step = gradient * (1 - epoch / EPOCHS);
        for (const row of proposal.affixes.map((affix) => rowOf(weights.affixes, affixes.indexOf(affix))))
          for (let at = 0; at < row.length; at++) row[at] -= step * rates[at] * (vector[at] - mean[at]);
      }
    }
    yield;
  }
}

/** Returns the model with a chooser, or as it is if that would not help. It yields now and then, so as to be stopped. */
export function* trainChooser(
  kernels: Kernels,
  model: BareModel,
  { surfaces, subwordsOf }: TrainingData,
  seed: number,
): Generator<void, BareModel> {
  const { segmenter, transformer } = model.definition;
  if (!segmenter || !transformer || segmenter.unspaced) return model;
  const [extractors, random] = [extractorsOf(segmenter, model.definition), new Random(seed, "chooser")];
  const [train, dev] = [surfaces.train, surfaces.dev].map((own) =>
    cutIntoBatches(random.shuffled(own), lengthOf, MAX_TOKENS)[0].map(withStopsApart),
  );
  const devChoices = dev.flatMap((sentence) => choicesIn(sentence, extractors));
  const spec = { ...linearTableOf(segmenter.hashBits), kind: "table", initializer: null } as const;
  const table = matrixOf(model.floats(spec), spec.rows, spec.cols);
  const errors = devChoices.filter((choice) => isWrong(choice, ({ features }) => linearScore(table, features))).length;
  const tolerated = errors - MIN_GAIN * devChoices.length;
  if (tolerated < errors / 2) return model;

  const layers = Math.min(LAYERS, transformer.architecture.layers);
  const build = (parameters: Parameters): TokenEncoder => createTokenEncoder(parameters, transformer, layers);
  const values = loadParameters(kernels, declareParameters(build), model.floats, Precision.int8);
  const encode = build(parametersFrom(values));
  const tape = new Tape(kernels, new Arena(kernels));
  const [vectors, devVectors]: Float32Array[][] = [[], []];
  for (const [sentences, own] of [
    [train, vectors],
    [dev, devVectors],
  ] as const) {
    for (const batch of cutIntoBatches(sentences, lengthOf, TOKENS_AT_ONCE)) {
      own.push(
        ...encode(
          tape,
          batch.map(({ forms }) => forms.map(extractors.withoutMarks)),
          subwordsOf as SubwordSplitter,
        ),
      );
      yield;
    }
  }

  const choices = train.flatMap((sentence) => choicesIn(sentence, extractors, random));
  const chooser = {
    layers,
    affixes: frequent(choices.flatMap(({ proposals }) => proposals.flatMap(({ affixes }) => affixes))),
  };
  const specs = declareParameters((parameters) => chooserWeights(parameters, chooser, transformer));
  const learnt = new Map(specs.map(({ name, rows, cols }) => [name, new Float32Array(rows * cols)]));
  const tensors = specs.map(
    ({ name, rows, cols }) => [name, constant(matrixOf(learnt.get(name) as Float32Array, rows, cols))] as const,
  );
  const weights = chooserWeights(parametersFrom(new Map(tensors)), chooser, transformer);
  yield* learn(weights, chooser.affixes, choices, vectors, random);

  const rateFor = createRater(chooser, weights);
  const left = devChoices.filter((choice, token) => isWrong(choice, rateFor(devVectors[token]))).length;
  if (left > tolerated) return model;
  return { definition: { ...model.definition, chooser }, floats: (own) => learnt.get(own.name) ?? model.floats(own) };
}
