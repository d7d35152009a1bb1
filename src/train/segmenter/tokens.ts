// Trains the tokenizer and the multiword classifier, which share one table of weights.
import { linearLearner } from "../../models/segmenter/linear.ts";
import { areSameWords, createProposer } from "../../models/segmenter/multiword.ts";
import type { SegmenterDefinition } from "../../models/segmenter/segmenter.ts";
import { FEATURE_LEVELS, tokenize } from "../../models/segmenter/tokenizer.ts";
import type { Random } from "../../nn/random.ts";
import { joined, paragraphsOf, type Surface, spelled } from "./surface.ts";

const EPOCHS = 10;
/** A large treebank gets fewer epochs. */
const MAX_TOKENS_SEEN = 3_000_000;
/** The share of decisions that are learnt from the coarser features alone, which must serve for unknown words. */
const COARSE_SHARES = [0.015, 0.07];
const RECASED_SHARE = 0.05;

/** Yields after each epoch. */
export function* learnTokens(
  weights: Float32Array,
  { acrossSpaces, vocabularies }: SegmenterDefinition,
  sentences: readonly Surface[],
  rate: number,
  random: Random,
): Iterable<void> {
  const learn = linearLearner(weights, rate);
  const propose = createProposer(vocabularies.expansions);

  function learnBounds(paragraph: readonly Surface[]): void {
    const passage = joined(paragraph);
    if (random.uniform() < RECASED_SHARE) {
      const toUpper = random.uniform() < 0.5;
      passage.forms = passage.forms.map((form) => (toUpper ? form.toUpperCase() : form.toLowerCase()));
    }
    const { text, tokenEnds } = spelled(passage);
    const ends = new Set(tokenEnds);
    tokenize(text, acrossSpaces, (features, offset) => {
      const draw = random.uniform();
      const level = COARSE_SHARES.filter((share) => draw >= share).length;
      learn(features, ends.has(offset), FEATURE_LEVELS[level]);
      return ends.has(offset);
    });
  }

  function learnExpansions({ forms, multiword }: Surface): void {
    for (let token = 0; token < forms.length; token++) {
      for (const proposal of propose(forms, token)) {
        learn(proposal.features, areSameWords(proposal, multiword?.get(token) ?? []));
      }
    }
  }

  for (let epoch = 0, seen = 0; epoch < EPOCHS && seen < MAX_TOKENS_SEEN; epoch++) {
    for (const paragraph of random.shuffled(paragraphsOf(sentences, () => 200 * random.uniform()))) {
      learnBounds(paragraph);
      for (const sentence of paragraph) {
        learnExpansions(sentence);
        seen += sentence.forms.length;
      }
    }
    yield;
  }
}
