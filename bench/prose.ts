import { encodeSentences } from "../src/formats/output.ts";
import { readSentences } from "../src/node/read-files.ts";

/** The text of a treebank file, a paragraph at a time. */
export async function paragraphsOf(treebank: string): Promise<string[]> {
  let text = "";
  for await (const part of encodeSentences(readSentences(treebank), { format: "text" })) text += part;
  return text.trim().split("\n\n");
}
