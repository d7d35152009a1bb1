// The output formats that need no drawing.
import { UsageError } from "../document/errors.ts";
import { withIdAndText } from "../document/metadata.ts";
import type { Sentence } from "../document/sentence.ts";
import { formatConllu } from "./conllu.ts";
import { conlluPlusWriter } from "./conllu-plus.ts";
import { formatConllx } from "./conllx.ts";
import { formatJsonl } from "./jsonl.ts";
import { textWriter } from "./spacing.ts";
import { formatHorizontal, formatVertical } from "./words.ts";
import { type Writer, type WriterOptions, writtenBy } from "./writer.ts";

const WRITERS = {
  conllu: () => ({ write: (sentence, ordinal) => formatConllu(withIdAndText(sentence, ordinal)) }),
  conllup: conlluPlusWriter,
  conllx: () => ({ write: formatConllx }),
  jsonl: () => ({ write: (sentence, ordinal) => formatJsonl(withIdAndText(sentence, ordinal)) }),
  horizontal: () => ({ write: formatHorizontal }),
  vertical: () => ({ write: formatVertical }),
  text: textWriter,
  vrt: async () => (await import("./vrt/writer.ts")).vrtWriter(),
  csv: async (options: WriterOptions) => (await import("./tables/words.ts")).wordTableWriter("csv", options),
  tsv: async (options: WriterOptions) => (await import("./tables/words.ts")).wordTableWriter("tsv", options),
} satisfies Record<string, (options: WriterOptions) => Writer | Promise<Writer>>;

export type OutputFormat = keyof typeof WRITERS;
export const OUTPUT_FORMATS = Object.keys(WRITERS) as OutputFormat[];

/** The text of each sentence. CoNLL-U and JSON Lines get any missing `sent_id` and `text`. */
export async function* encodeSentences(
  sentences: AsyncIterable<Sentence> | Iterable<Sentence>,
  { format = "conllu", ...options }: WriterOptions & { format?: OutputFormat } = {},
): AsyncIterable<string> {
  if (!OUTPUT_FORMATS.includes(format)) {
    throw new UsageError("UNKNOWN_FORMAT", `"${format}" is no output format. Use one of ${OUTPUT_FORMATS.join(", ")}.`);
  }
  yield* writtenBy(await WRITERS[format](options), sentences);
}

export const BUFFERED_LENGTH = 1 << 16;

/** The same text, in pieces that are worth a system call. */
export async function* buffered(texts: AsyncIterable<string>): AsyncIterable<string> {
  let buffer = "";
  for await (const text of texts) {
    buffer += text;
    if (buffer.length < BUFFERED_LENGTH) continue;
    yield buffer;
    buffer = "";
  }
  yield buffer;
}
