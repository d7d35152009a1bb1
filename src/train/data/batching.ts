import { cutIntoBatches, wordCount } from "../../models/batches.ts";
import type { Example } from "../../models/network.ts";
import { Random } from "../../nn/random.ts";
import type { TrainingSettings } from "../settings.ts";

/** The root counts as a word. */
export const rowCount = (example: Example): number => wordCount(example) + 1;

/** The count of subwords includes both markers. Without a transformer, a word is its own subword. */
export const subwordCount = (example: Example): number => example.subwords?.ids.length ?? rowCount(example);

/**
 * The batches of one epoch, which the seed and the epoch's number decide. Sentences are sorted by length and cut into
 * batches, whose order is shuffled. Noise on the lengths makes a sentence meet other neighbours in each epoch.
 * With no `mixing`, sentences are only shuffled.
 */
export function batchesOfEpoch(
  examples: readonly Example[],
  { seed, batch }: TrainingSettings,
  epoch: number,
): Example[][] {
  const random = new Random(seed, "epoch", epoch);
  const sizeOf = batch.unit === "subwords" ? subwordCount : rowCount;
  const { mixing } = batch;
  if (mixing === null) return cutIntoBatches(random.shuffled(examples), sizeOf, batch.words);
  const sorted = examples
    .map((example) => ({ example, key: Math.log(sizeOf(example)) + mixing * random.normal() }))
    .sort((a, b) => a.key - b.key)
    .map(({ example }) => example);
  return random.shuffled(cutIntoBatches(sorted, sizeOf, batch.words));
}
