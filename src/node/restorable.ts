// Whether an output holds all of its input, so that it may take the input's place.
import type { ErrorPolicy } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import { isLayout, isSentence } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import { decodeInput, formatOf, type InputFormat } from "../formats/input.ts";
import type { Column } from "../pipeline/examples.ts";
import { readText, startOf } from "./read-files.ts";

export interface Rewriting {
  /** The name by which the input's format is told. */
  file: string;
  from?: InputFormat;
  encoding?: string;
  onError?: ErrorPolicy;
  to: string;
  /** The columns whose cells the run writes anew. */
  replaced: readonly Column[];
  /** Whether the run records every character of plain text, and joins no other text to it. */
  keepsText: boolean;
}

const WHOLE_OUTPUTS = ["conllu", "conllup", "jsonl"];
/** The readers of all other formats leave something behind, such as markup or the fields that they do not know. */
const WHOLLY_READ: readonly InputFormat[] = ["conllu", "conllup", "conllx", "horizontal", "vertical"];

function hasCellIn({ words, emptyNodes }: Sentence, column: Column): boolean {
  if (column === "deps" && emptyNodes.length > 0) return true;
  return words.some((word) => (column === "feats" ? Object.keys(word.feats).length > 0 : word[column] !== null));
}

export async function isRestorable(path: string, rewriting: Rewriting): Promise<boolean> {
  const { file, from, encoding, onError, to, replaced, keepsText } = rewriting;
  // What is passed over may lose bytes or cells.
  if (onError === "keep") return false;
  const start = await startOf(path, { encoding });
  const format = formatOf(start, { file, format: from });
  if (isLayout(format)) return keepsText && WHOLE_OUTPUTS.includes(to) && firstWordIn(start) >= 0;
  const staysConllx = format === "conllx" && to === "conllx";
  if (!WHOLLY_READ.includes(format) || !(staysConllx || WHOLE_OUTPUTS.includes(to))) return false;
  for await (const item of decodeInput(readText(path, { encoding }), { file, format })) {
    if (!isSentence(item) || replaced.some((column) => hasCellIn(item, column))) return false;
    if (staysConllx && item.comments.length + item.multiwordTokens.length + item.emptyNodes.length > 0) return false;
  }
  return true;
}
