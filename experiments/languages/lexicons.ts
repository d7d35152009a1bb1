// The file that each language gives to `train --lexicon`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readZipped } from "./text.ts";
import { fromWordNet } from "./wordnet.ts";

/** Forms that a published lexicon lacks because they never stand alone, each made from a listed verb form. */
const BOUND_FORMS: Record<string, Record<string, string>> = {
  // A Portuguese verb loses its last letter before a pronoun, as in comprá-lo and fazemo-nos.
  pt: { ar: "á", er: "ê", ir: "i", air: "aí", uir: "uí", or: "ô", ôr: "ô", mos: "mo", az: "á", ez: "ê", iz: "i" },
};

/** Returns null for a language without a lexicon. */
export function lexiconFor(code: string, data: string, wordnet: string): string | null {
  if (code === "en") return fromWordNet(wordnet);
  const path = join(data, "lexicons", `${code}.tsv.gz`);
  if (!existsSync(path)) return null;
  const listed = readZipped(path);
  const bound = Object.entries(BOUND_FORMS[code] ?? {}).flatMap(([ending, shortened]) =>
    Array.from(
      listed.matchAll(RegExp(`^(.+)${ending}(\tVERB\t.*)`, "gm")),
      ([, stem, rest]) => `${stem}${shortened}${rest}\n`,
    ),
  );
  return listed + bound.join("");
}
