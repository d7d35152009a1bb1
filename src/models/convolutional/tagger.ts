// The window tagger of Collobert et al. (2011): a small network scores each word's tags, and a chain chooses among them.
import { type ChainScores, chainMarginals, viterbi } from "../../decode/chain.ts";
import { Activation } from "../../nn/kernels.ts";
import { elementsOf, type Matrix, rowsOf } from "../../nn/matrix.ts";
import { activate } from "../../nn/operations.ts";
import { all, type Parameters, within } from "../../nn/parameters.ts";
import type { Tape } from "../../nn/tape.ts";
import { lookupIn } from "../../text/forms/vocabulary.ts";
import type { Example } from "../network.ts";
import { createAffixFeature, createCapitalsFeature, type WindowInputs } from "./features.ts";
import { createDense } from "./layers.ts";
import { sizeOf, startsOf, windowsOf } from "./windows.ts";
import { createWordFeature } from "./words.ts";

export interface WindowTagger {
  loss(tape: Tape, examples: readonly Example[]): number;
  /** The best UPOS tags that agree with those given. */
  predict(tape: Tape, examples: readonly Example[]): string[][];
}

export function createWindowTagger(parameters: Parameters, inputs: WindowInputs): WindowTagger {
  const { settings, upos: names, affixes } = inputs;
  const { wordSize, window, hiddenSize, capitals, affixLength } = settings.tagger;
  const [tags, classOf] = [names.length, lookupIn(names)];
  const features = [
    createWordFeature(parameters, inputs, wordSize),
    ...(capitals ? [createCapitalsFeature(parameters)] : []),
    ...(affixLength > 0 ? [createAffixFeature(parameters, affixes, affixLength)] : []),
  ];
  const hidden = createDense(within(parameters, "hidden"), window * sizeOf(features), hiddenSize);
  const output = createDense(within(parameters, "output"), hiddenSize, tags);
  const transitions = parameters.table("transitions", tags + 1, tags, all(0));

  /** Returns each example's chain, and the matrix into which the gradient of its emissions goes. */
  function chainsOf(tape: Tape, examples: readonly Example[]): { chain: ChainScores; gradient: Matrix | null }[] {
    const windows = windowsOf(tape, examples, features, window);
    const { value, gradient } = output(tape, activate(tape, hidden(tape, windows), Activation.hardTanh));
    const steps = new Float64Array(elementsOf(transitions.value));
    const starts = startsOf(examples);
    return examples.map(({ forms }, sentence) => {
      const own = (matrix: Matrix): Matrix => rowsOf(matrix, starts[sentence], forms.length);
      const emissions = new Float64Array(elementsOf(own(value)));
      return { chain: { tags, emissions, transitions: steps }, gradient: gradient && own(gradient) };
    });
  }

  /** A tag that training never saw rules nothing out. */
  function agreeingWith({ upos }: Example, chain: ChainScores): ChainScores {
    const emissions = chain.emissions.slice();
    for (const [word, given] of upos.map(classOf).entries()) {
      if (given < 0) continue;
      emissions.fill(-Infinity, word * tags, (word + 1) * tags);
      emissions[word * tags + given] = chain.emissions[word * tags + given];
    }
    return { ...chain, emissions };
  }

  return {
    // log Z − log Z*, where Z* sums over the sequences that agree with the annotation: just one, unless it has gaps.
    loss: (tape, examples) =>
      chainsOf(tape, examples).reduce((total, { chain, gradient }, sentence) => {
        const [expected, observed] = [chain, agreeingWith(examples[sentence], chain)].map(chainMarginals);
        const loss = expected.logPartition - observed.logPartition;
        if (loss > settings.skip.taggerLoss) {
          addDifference(gradient, expected.emissions, observed.emissions);
          addDifference(transitions.gradient, expected.transitions, observed.transitions);
        }
        return total + loss;
      }, 0),
    predict: (tape, examples) =>
      chainsOf(tape, examples).map(({ chain }, sentence) => {
        const example = examples[sentence];
        return Array.from(viterbi(agreeingWith(example, chain)), (tag, word) => example.upos[word] ?? names[tag]);
      }),
  };
}

function addDifference(gradient: Matrix | null, expected: Float64Array, observed: Float64Array): void {
  if (!gradient) return;
  const elements = elementsOf(gradient);
  for (let i = 0; i < elements.length; i++) elements[i] += expected[i] - observed[i];
}
