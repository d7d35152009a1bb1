// Tags, features and relations that UD lacks, or that look like slips of the finger.
import { editDistance } from "../document/edit-distance.ts";
import { count, quote } from "../document/messages.ts";
import type { Word } from "../document/sentence.ts";
import { formatFeats } from "../formats/feats.ts";
import { COMMON_FEATURES, COMMON_SUBTYPES, UNIVERSAL_RELATIONS, UNIVERSAL_TAGS } from "../trees/inventory.ts";
import { relationOf } from "../trees/ud-rules.ts";
import { Occurrences } from "./findings.ts";

type Column = "UPOS" | "XPOS" | "FEATS" | "DEPREL";

/** The labels that UD documents, which are spelt right however rare they are in a treebank. */
const KNOWN: Record<Column, readonly string[]> = {
  UPOS: UNIVERSAL_TAGS,
  XPOS: [],
  FEATS: Object.entries(COMMON_FEATURES).flatMap(([name, values]) =>
    values.split(/\s+/).map((own) => `${name}=${own}`),
  ),
  DEPREL: [...UNIVERSAL_RELATIONS, ...COMMON_SUBTYPES],
};

/** A label is rare if it occurs no more often than this, or if the one that it resembles is so many times commoner. */
const FEW = 2;
const COMMONER = 20;
/** Short labels of a treebank's own, such as NNS and NNP, differ by one letter on purpose. */
const MIN_TELLING_LENGTH = 5;
const HUGE_COLUMN = 1000;

export interface OddLabel<Place> {
  count: number;
  /** Where it occurs, or at least its first few places. */
  first: Place[];
  /** Whether it seems to be a slip for another label, as opposed to a convention that UD lacks. */
  isTypo: boolean;
  message: string;
}

const sortedLetters = (text: string): string => [...text].sort().join("");

/** Whether the two differ only in capitals, by one letter, or by two letters that changed places. */
function areAlike(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  const [x, y] = [a.toLowerCase(), b.toLowerCase()];
  const distance = editDistance(x, y);
  return distance <= 1 || (distance === 2 && sortedLetters(x) === sortedLetters(y));
}

function isOutsideUd(column: Column, label: string): boolean {
  if (column === "UPOS") return !UNIVERSAL_TAGS.includes(label);
  return (
    column === "DEPREL" && !(UNIVERSAL_RELATIONS.includes(relationOf(label)) && /^[a-z]+(?::[a-z]+)?$/.test(label))
  );
}

/** Whether a label that is not known to be right seems to be a slip for `model`, given how often each is used. */
function isSlip(column: Column, label: string, uses: number, model: string, modelUses: number): boolean {
  const isKnown = KNOWN[column].includes(model);
  if (isKnown && isOutsideUd(column, label)) return (uses <= FEW || uses < modelUses) && areAlike(label, model);
  const isRarer = modelUses >= COMMONER * uses;
  if (isKnown) return (isRarer || (uses <= FEW && uses <= modelUses)) && areAlike(label, model);
  if (uses > FEW || !isRarer) return false;
  const isTelling = column !== "XPOS" && label.length >= MIN_TELLING_LENGTH;
  return isTelling ? areAlike(label, model) : label.toLowerCase() === model.toLowerCase();
}

const labelsIn = (feats: Word["feats"]): string[] =>
  Object.entries(feats).flatMap(([name, values]) =>
    values.split(",").flatMap((value) => (value ? `${name}=${value}` : [])),
  );

/** Counts the labels of a treebank, word by word. */
export class LabelCounts<Place> {
  readonly #tallies: Record<Column, Occurrences<Place>> = {
    UPOS: new Occurrences(),
    XPOS: new Occurrences(),
    FEATS: new Occurrences(),
    DEPREL: new Occurrences(),
  };
  /** The labels in each FEATS cell, such as `Case=Nom` and `Case=Acc` in `Case=Acc,Nom`. */
  readonly #featureCells = new Map<string, string[]>();

  add({ upos, xpos, feats, deprel }: Pick<Word, "upos" | "xpos" | "feats" | "deprel">, place: () => Place): void {
    const { UPOS, XPOS, FEATS, DEPREL } = this.#tallies;
    if (upos !== null) UPOS.add(upos, place);
    if (xpos !== null) XPOS.add(xpos, place);
    if (deprel !== null) DEPREL.add(deprel, place);
    const cell = formatFeats(feats);
    if (!this.#featureCells.has(cell)) this.#featureCells.set(cell, labelsIn(feats));
    for (const label of this.#featureCells.get(cell) as string[]) FEATS.add(label, place);
  }

  hasFeatures(): boolean {
    return this.#tallies.FEATS.kinds.size > 0;
  }

  /** The columns with so many different cells that they may hold something other than tags. */
  hugeColumns(): { column: Column; size: number }[] {
    return (Object.keys(KNOWN) as Column[])
      .map((column) => ({ column, size: (column === "FEATS" ? this.#featureCells : this.#tallies[column].kinds).size }))
      .filter(({ size }) => size >= HUGE_COLUMN);
  }

  *oddLabels(): Iterable<OddLabel<Place>> {
    for (const column of Object.keys(KNOWN) as Column[]) {
      const { kinds } = this.#tallies[column];
      const countOf = (label: string): number => kinds.get(label)?.count ?? 0;
      const common = [...kinds.keys()].filter((label) => countOf(label) >= COMMONER);
      const models = [...new Set([...common, ...KNOWN[column]])].sort((a, b) => countOf(b) - countOf(a));
      for (const [label, own] of kinds) {
        if (KNOWN[column].includes(label)) continue;
        const meant = models.find((model) => isSlip(column, label, own.count, model, countOf(model)));
        const name = `${column} ${quote(label)}`;
        if (meant !== undefined) {
          const uses = countOf(meant) > 0 ? `, which occurs ${count(countOf(meant), "time")}` : "";
          const message = `${name} looks like a typing error for ${meant}${uses}.`;
          yield { ...own, isTypo: true, message };
        } else if (isOutsideUd(column, label)) {
          const remedy =
            column === "UPOS" ? "one of its 17 tags" : "one of its 37, with any subtype in lower case after a colon";
          const message = `${name} is no ${column === "UPOS" ? "tag" : "relation"} of UD. Use ${remedy}.`;
          yield { ...own, isTypo: false, message };
        }
      }
    }
  }
}
