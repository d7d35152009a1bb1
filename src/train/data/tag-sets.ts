// The sets of UPOS, XPOS and FEATS that a model may answer in. A treebank of news has hardly a second person or a command,
// so the language's further treebanks add the sets that the first would have had, were it larger.
import type { ModelDefinition } from "../../models/components.ts";
import { collectTagSets } from "../../models/constraints/tag-sets.ts";
import type { Example } from "../../models/network.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import { inFirstTreebank } from "./treebanks.ts";

interface Cells {
  upos: string;
  xpos: string;
  features: string[];
  /** The UPOS and the names of the features, without their values. */
  paradigm: string;
}

function cellsOf(set: string): Cells {
  const [upos, xpos, feats] = set.split("\t");
  return { upos, xpos, features: feats.split("|"), paradigm: `${upos} ${feats.replace(/=[^|]*/g, "")}` };
}

/** A treebank has the first's scheme of XPOS if most of its words have one of the first's tags. */
function hasSameXpos(examples: readonly Example[], tags: ReadonlySet<string | null>): boolean {
  const own = examples.flatMap(({ xpos }) => xpos);
  return own.filter((tag) => tags.has(tag)).length > own.length / 2;
}

/** A set is lent if the first treebank has its paradigm and each of its features. An XPOS of another scheme is replaced. */
function lentSets(first: readonly Cells[], lender: readonly Example[]): string[] {
  const features = new Set(first.flatMap((own) => own.features));
  const keepsXpos = hasSameXpos(lender, new Set(first.map(({ xpos }) => xpos)));
  return collectTagSets(lender).flatMap((set) => {
    const own = cellsOf(set);
    const kin = first.filter(({ paradigm }) => paradigm === own.paradigm);
    if (kin.length === 0 || !own.features.every((feature) => features.has(feature))) return [];
    const shared = (other: Cells): number => other.features.filter((feature) => own.features.includes(feature)).length;
    const nearest = kin.reduce((best, other) => (shared(other) > shared(best) ? other : best));
    if (shared(nearest) === own.features.length) return [];
    return [own.upos, keepsXpos && own.xpos ? own.xpos : nearest.xpos, own.features.join("|")].join("\t");
  });
}

/** The user's text has punctuation even if the first treebank has none, so the network may tag it as it has learnt elsewhere. */
export const lacksPunctuation = (first: readonly Example[]): boolean =>
  !first.some(({ forms }) => forms.some((form) => /^\p{Terminal_Punctuation}/u.test(form)));

/** The `known` sets of a starting model stay. */
export function tagSetsOf(
  examples: readonly Example[],
  { tagger }: ModelDefinition,
  known?: readonly string[],
): string[] {
  const first = examples.filter(inFirstTreebank);
  const own = collectTagSets(first, known);
  const further = examples.filter((example) => !inFirstTreebank(example) && example.language === undefined);
  const lenders = [...new Set(further.map(({ treebank }) => treebank))].map((lender) =>
    further.filter(({ treebank }) => treebank === lender),
  );
  const cells = own.map(cellsOf);
  const lent = lenders.flatMap((lender) => lentSets(cells, lender));
  const tagSets = extended(own, [...new Set(lent)]);
  if (!tagger?.upos.includes("PUNCT") || !lacksPunctuation(first)) return tagSets;
  const blanks = [tagger.xpos, tagger.feats].map((classes) => (classes.includes("_") ? "_" : ""));
  return extended(tagSets, [["PUNCT", ...blanks].join("\t")]);
}
