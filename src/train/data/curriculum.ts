// What an epoch holds, when there are trees that another model made (silver) beside the treebank's own (gold).
import type { Example } from "../../models/network.ts";
import { Random } from "../../nn/random.ts";
import { totalWords } from "../../pipeline/batches.ts";
import type { TrainingSettings } from "../settings.ts";

/** Every silver sentence once, and the gold ones as often as it takes to give them their share. */
export function mixed(
  gold: readonly Example[],
  silver: readonly Example[],
  { silver: { goldShare } }: TrainingSettings,
): readonly Example[] {
  if (silver.length === 0) return gold;
  const wanted = (totalWords(silver) * goldShare) / (1 - goldShare);
  const copies = Math.max(1, Math.round(wanted / totalWords(gold)));
  return silver.concat(...Array.from({ length: Math.min(copies, 10_000) }, () => gold));
}

/**
 * The batch with some sentences in all capitals or in none. A sentence that a transformer or pruner has already read
 * cannot change.
 */
export function recased(batch: readonly Example[], { seed, recase }: TrainingSettings, number: number): Example[] {
  const random = new Random(seed, "recase", number);
  return batch.map((example) => {
    const draw = random.uniform();
    if (draw >= recase || example.subwords || example.prepared) return example;
    // People write in lower case more often than in capitals.
    const change = (form: string): string => (draw < recase / 3 ? form.toUpperCase() : form.toLowerCase());
    return { ...example, forms: example.forms.map(change) };
  });
}
