import * as z from "zod";
import type { Sentence } from "../document/sentence.ts";
import { validate } from "../document/settings.ts";
import type { StreamOptions } from "../pipeline/parse-options.ts";
import type { StreamSource } from "../pipeline/sources.ts";
import { mostWorthCorrecting, wordingOf } from "../treebank/select.ts";
import { loadParser } from "./index.ts";

export interface SelectOptions extends Omit<StreamOptions, "confidence"> {
  /** How many sentences to choose. */
  count: number;
  /** The model whose doubts decide, as `loadParser` takes it. The default is the bundled English one. */
  model?: string | URL | Uint8Array;
  /** Sentences that are already corrected, and must not be chosen again. */
  exclude?: AsyncIterable<Sentence> | Iterable<Sentence>;
}

/** Parses the source, and gives the sentences that are most worth correcting, best first, with their confidence. */
export async function selectSentences(source: StreamSource, options: SelectOptions): Promise<Sentence[]> {
  validate(z.object({ count: z.int().min(1) }), options, "option");
  const { count, model, exclude = [], ...parsing } = options;
  const done = new Set<string>();
  for await (const sentence of exclude) done.add(wordingOf(sentence));
  const parser = await loadParser(model);
  try {
    return await mostWorthCorrecting(parser.parseStream(source, { ...parsing, confidence: true }), count, done);
  } finally {
    await parser.close();
  }
}
