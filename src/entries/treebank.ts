import * as z from "zod";
import type { Sentence } from "../document/sentence.ts";
import { validate } from "../document/settings.ts";
import { checkReadable, readText } from "../node/read-files.ts";
import type { LoadOptions } from "../pipeline/load-parser.ts";
import type { StreamOptions } from "../pipeline/parse-options.ts";
import type { StreamSource } from "../pipeline/sources.ts";
import { findFaults, type TreebankFile } from "../treebank/check.ts";
import type { Finding } from "../treebank/findings.ts";
import { mostWorthCorrecting, wordingOf } from "../treebank/select.ts";
import { createSuspectList } from "../treebank/suspects.ts";

export type { Finding };

type Loading = Pick<LoadOptions, "large" | "onProgress" | "onNotice">;

export interface CheckOptions extends Loading {
  /** The model that names suspects, as `loadParser` takes it. Without it there are none. */
  model?: string | URL | Uint8Array;
  /** The most suspects to list. The default is 500. */
  suspects?: number;
  /** Give this if the files are not in UTF-8. */
  encoding?: string;
}

export interface CheckReport {
  /** The faults are in the order of the files and their lines. */
  faults: Finding[];
  /** The likeliest mistake comes first. */
  suspects: Finding[];
  /** How many sentences were checked. */
  sentences: number;
}

const checkOptions = z.strictObject({
  files: z.array(z.string().min(1)),
  model: z.custom<CheckOptions["model"]>().optional(),
  suspects: z.int().min(1).default(500),
  encoding: z.string().optional(),
  // The loader checks these three.
  large: z.custom<Loading["large"]>().optional(),
  onProgress: z.custom<Loading["onProgress"]>().optional(),
  onNotice: z.custom<Loading["onNotice"]>().optional(),
});

/** The code of the models is loaded only here, since it would double the time that a small file takes to check. */
async function suspectListOf(
  model: string | URL | Uint8Array,
  { large, ...controls }: Loading,
): Promise<ReturnType<typeof createSuspectList>> {
  const [{ modelPath, nodeHost }, { predictorOf }, { openModel }] = await Promise.all([
    import("../node/host.ts"),
    import("../pipeline/job-maker.ts"),
    import("../pipeline/load-parser.ts"),
  ]);
  const source = model instanceof Uint8Array ? model : modelPath(model, large);
  return createSuspectList(predictorOf(await openModel(nodeHost, source, controls)));
}

/** Finds every fault in some CoNLL-U files, which are checked as one treebank. */
export async function checkTreebank(
  paths: string | readonly string[],
  options: CheckOptions = {},
): Promise<CheckReport> {
  const {
    files,
    model,
    suspects: limit,
    encoding,
    ...loading
  } = validate(checkOptions, { ...options, files: [paths].flat() }, "option");
  files.forEach(checkReadable);
  const suspects = model === undefined ? null : await suspectListOf(model, loading);
  const fileAt = (path: string): TreebankFile => ({
    name: path === "-" ? "<stdin>" : path,
    read: (onBadBytes) => readText(path, { encoding, onBadBytes }),
  });
  let sentences = 0;
  const faults = await findFaults(files.map(fileAt), (read) => {
    sentences++;
    suspects?.add(read);
  });
  return { faults, suspects: suspects?.finish().slice(0, limit) ?? [], sentences };
}

export interface SelectOptions extends Omit<StreamOptions, "confidence">, Loading {
  /** How many sentences to choose. */
  count: number;
  /** The model whose doubts decide, as `loadParser` takes it. By default each paragraph gets a ready model. */
  model?: string | URL | Uint8Array;
  /** Sentences that are already corrected, and must not be chosen again. */
  exclude?: AsyncIterable<Sentence> | Iterable<Sentence>;
}

/** Text in a language without a model has no parse to correct, and so no confidence. */
async function* withoutForeign(sentences: AsyncIterable<Sentence>): AsyncIterable<Sentence> {
  for await (const sentence of sentences) if (sentence.confidence !== undefined || sentence.error) yield sentence;
}

/** Parses the source, and gives the sentences that are most worth correcting, best first, with their confidence. */
export async function selectSentences(source: StreamSource, options: SelectOptions): Promise<Sentence[]> {
  validate(z.object({ count: z.int().min(1) }), options, "option");
  const { count, model, exclude = [], large, onProgress, onNotice, ...parsing } = options;
  const done = new Set<string>();
  for await (const sentence of exclude) done.add(wordingOf(sentence));
  const { loadParser } = await import("./index.ts");
  const parser = await loadParser(model, { large, onProgress, onNotice });
  try {
    const parsed = parser.parseStream(source, { ...parsing, confidence: true });
    return await mostWorthCorrecting(withoutForeign(parsed), count, done);
  } finally {
    await parser.close();
  }
}
