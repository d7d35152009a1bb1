// UD now asks the head of a fixed expression to say in `ExtPos` which tag the whole acts as, as ADV for Swedish "i går".
// Older treebanks do not say it, and a model that keeps the rules could then never give their right analysis.
import { formatFeats, parseFeats } from "../../formats/feats.ts";
import type { Example } from "../../models/network.ts";
import { relationOf, TAGS_OF_RELATION } from "../../trees/ud-rules.ts";

const ACTS_AS = new Map(
  Object.entries({ advmod: "ADV", case: "ADP", cc: "CCONJ", det: "DET", mark: "SCONJ", nummod: "NUM" }),
);

/** Gives `ExtPos` to the heads whose own tag does not suit their label. A sentence without features stays so. */
export function addExternalTags({ heads, deprels, upos, feats }: Example): void {
  for (const [word, head] of heads.entries()) {
    if (!head || relationOf(deprels[word] ?? "") !== "fixed") continue;
    const [relation, tag, own] = [relationOf(deprels[head - 1] ?? ""), upos[head - 1], feats[head - 1]];
    const ExtPos = ACTS_AS.get(relation);
    if (!ExtPos || !tag || !own || TAGS_OF_RELATION[relation](tag) || feats.every((cell) => cell === "_")) continue;
    feats[head - 1] = formatFeats({ ExtPos, ...parseFeats(own) });
  }
}
