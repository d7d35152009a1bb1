import { textOfTokens } from "../../document/metadata.ts";
import type { Sentence } from "../../document/sentence.ts";

/** A drawing shows one tree, so each alternative becomes a sentence, with its rank and probability in its caption. */
export async function* eachAlternative(sentences: AsyncIterable<Sentence>): AsyncIterable<Sentence> {
  for await (const sentence of sentences) {
    const { alternatives, confidence: _confidence, ...rest } = sentence;
    if (!alternatives) yield sentence;
    for (const [index, { heads, deprels, probability }] of alternatives?.entries() ?? []) {
      const rank = `tree ${index + 1}, probability ${probability.toPrecision(3)}`;
      const words = rest.words.map(({ confidence: _own, ...word }, at) => ({
        ...word,
        head: heads[at],
        deprel: deprels[at],
      }));
      yield { ...rest, words, text: `${rest.text ?? textOfTokens(sentence)} (${rank})` };
    }
  }
}
