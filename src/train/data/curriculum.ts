// What an epoch holds, when there are trees that another model made (silver) beside the treebank's own (gold).

import { totalWords } from "../../models/batches.ts";
import type { Example } from "../../models/network.ts";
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
