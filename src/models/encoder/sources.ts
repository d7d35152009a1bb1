// Where a sentence comes from: its treebank and its language. A network that learns from several has a vector for each,
// so that one treebank's way of annotating need not leak into another's.
import * as z from "zod";
import { labelList } from "../../text/forms/vocabulary.ts";
import type { Example } from "../network.ts";

const row = z.int().min(-1);

export const sourceData = z.object({
  /** The treebanks and the languages that have a vector: all but those of the first treebank of the first run. */
  treebanks: labelList(),
  languages: labelList().default([]),
  /** The rows of the vectors that the model parses with, if it has since been made to answer as a further treebank. */
  home: z.object({ treebanks: row, languages: row }).optional(),
});
export type Sources = z.infer<typeof sourceData>;

/** Each example's row among the vectors of one list, or −1 if it has none. */
export function sourceRows(
  sources: Sources,
  list: "treebanks" | "languages",
  examples: readonly Example[],
): Int32Array {
  const home = sources.home?.[list] ?? -1;
  return Int32Array.from(examples, ({ treebank, language }) => {
    if (list === "treebanks") return treebank ?? home;
    return language === undefined ? home : sources.languages.indexOf(language);
  });
}
