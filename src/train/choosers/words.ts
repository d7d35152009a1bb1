// Trains the chooser of words, for a model whose segmenter splits too many tokens wrongly.
import { cutIntoBatches } from "../../models/batches.ts";
import type { TokenEncoder } from "../../models/choosers/token-encoder.ts";
import { createRater, type WordWeights, wordWeights } from "../../models/choosers/words.ts";
import type { BareModel } from "../../models/lists.ts";
import { elementsOf, matrixOf, rowOf } from "../../nn/matrix.ts";
import { declareParameters, parametersFrom } from "../../nn/parameters.ts";
import type { Random } from "../../nn/random.ts";
import { constant } from "../../nn/tape.ts";
import { linearLearner, linearScore } from "../../text/forms/hashed.ts";
import { frequent } from "../../text/forms/vocabulary.ts";
import { areSameWords, bestOf, type Rating } from "../../text/segmenter/multiword.ts";
import { extractorsOf, linearTableOf } from "../../text/segmenter/segmenter.ts";
import type { TrainingData } from "../data/read.ts";
import { type Surface, withStopsApart } from "../segmenter/surface.ts";
import { type Choice, choicesIn } from "../segmenter/tokens.ts";
import { encodeInSteps, scalesOf } from "./vectors.ts";

/** The chooser reads every token through half of the transformer, so it is kept only if it mends this share of them. */
const MIN_GAIN = 0.01;
/** The vectors of this many tokens take 300 MB. */
const MAX_TOKENS = 50_000;
const EPOCHS = 8;
const LINEAR_RATE = 0.07;

const lengthOf = ({ forms }: Surface): number => forms.length;

function isWrong({ proposals, gold }: Choice, rate: Rating): boolean {
  const best = bestOf(proposals, rate);
  return best ? !areSameWords(best, gold ?? []) : gold !== undefined;
}

/** Minimises the cross-entropy of a softmax over each token's proposals and leaving it whole, which scores 0. */
function* learn(
  weights: WordWeights,
  affixes: readonly string[],
  choices: readonly Choice[],
  vectors: readonly Float32Array[],
  random: Random,
): Iterable<void> {
  const { mean, rates } = scalesOf(vectors);
  elementsOf(weights.mean).set(mean);
  const [update, rateFor] = [linearLearner(weights.linear, LINEAR_RATE), createRater({ affixes }, weights)];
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
export function* trainWordChooser(
  model: BareModel,
  { surfaces }: TrainingData,
  encode: TokenEncoder,
  random: Random,
): Generator<void, BareModel> {
  const { segmenter, transformer } = model.definition;
  if (!segmenter || !transformer || segmenter.unspaced) return model;
  const extractors = extractorsOf(segmenter, model.definition);
  const [train, dev] = [surfaces.train, surfaces.dev].map((own) =>
    cutIntoBatches(random.shuffled(own), lengthOf, MAX_TOKENS)[0].map(withStopsApart),
  );
  const devChoices = dev.flatMap((sentence) => choicesIn(sentence, extractors));
  const spec = { ...linearTableOf(segmenter.hashBits), kind: "table", initializer: null } as const;
  const table = matrixOf(model.floats(spec), spec.rows, spec.cols);
  const errors = devChoices.filter((choice) => isWrong(choice, ({ features }) => linearScore(table, features))).length;
  const tolerated = errors - MIN_GAIN * devChoices.length;
  if (tolerated < errors / 2) return model;

  const vectors = (yield* encodeInSteps(train, encode)).flat();
  const devVectors = (yield* encodeInSteps(dev, encode)).flat();
  const choices = train.flatMap((sentence) => choicesIn(sentence, extractors, random));
  const chooser = {
    affixes: frequent(choices.flatMap(({ proposals }) => proposals.flatMap(({ affixes }) => affixes))),
  };
  const specs = declareParameters((parameters) => wordWeights(parameters, chooser, transformer));
  const learnt = new Map(specs.map(({ name, rows, cols }) => [name, new Float32Array(rows * cols)]));
  const tensors = specs.map(
    ({ name, rows, cols }) => [name, constant(matrixOf(learnt.get(name) as Float32Array, rows, cols))] as const,
  );
  const weights = wordWeights(parametersFrom(new Map(tensors)), chooser, transformer);
  yield* learn(weights, chooser.affixes, choices, vectors, random);

  const rateFor = createRater(chooser, weights);
  const left = devChoices.filter((choice, token) => isWrong(choice, rateFor(devVectors[token]))).length;
  if (left > tolerated) return model;
  return {
    definition: { ...model.definition, wordChooser: chooser },
    floats: (own) => learnt.get(own.name) ?? model.floats(own),
  };
}
