import { z } from "zod";
import { checkSentence } from "../document/check-shape.ts";
import { UsageError } from "../document/errors.ts";
import { type Sentence, sentenceOf } from "../document/sentence.ts";
import { bytesSource } from "../formats/safetensors.ts";
import { parameterSpecsOf } from "../models/families.ts";
import type { Example, Prediction } from "../models/network.ts";
import { nameOf } from "../models/transformer/definition.ts";
import { loadSplitter, type SubwordSplitter } from "../models/transformer/subwords.ts";
import { type Kernels, Precision } from "../nn/kernels.ts";
import { loadParameters } from "../nn/parameters.ts";
import { annotated, type Column, exampleOf } from "./examples.ts";
import type { Backend, DownloadProgress, Host, Workers } from "./host.ts";
import { describeModel, type ParserInfo } from "./info.ts";
import { type Model, readModel } from "./model-file.ts";
import { type ParseOptions, resolveParseOptions, type StreamOptions } from "./parse-options.ts";
import { type ParsingTasks, parsingTasks } from "./predictor.ts";
import { completedBy, openPretrained, type Pretrained } from "./pretrained.ts";
import { validate } from "./settings.ts";
import { inChunks, mapInOrder } from "./streams.ts";

export interface LoadOptions {
  /** `auto`, the default, takes the native kernels where they run and WebAssembly elsewhere. */
  backend?: Backend;
  /** Of the matrix products. The default is `int8`. */
  precision?: "int8" | "fp32";
  /** Called as files arrive, if the model needs a transformer that is not yet in the Hugging Face cache. */
  onProgress?(progress: DownloadProgress): void;
  signal?: AbortSignal;
}

/** A sentence, or just its words. */
export type Words = Sentence | readonly string[];

export interface Parser {
  readonly info: ParserInfo;
  /** Tags and parses sentences whose words are given, on the calling thread. Returns new sentences. */
  annotate(sentences: readonly Words[], options?: ParseOptions): Sentence[];
  /** The same for any number of sentences, in order, in bounded memory and on several threads. */
  parseStream(source: AsyncIterable<Words> | Iterable<Words>, options?: StreamOptions): AsyncIterable<Sentence>;
  /** Stops the worker threads. Idle ones never keep a process alive, so this only frees their memory sooner. */
  close(): Promise<void>;
}

const CHUNK_WORDS = 3000;
/** A transformer takes so long over each word that smaller chunks repay their posting. */
const TRANSFORMER_CHUNK_WORDS = 300;
/** A short input is done before workers could have started. */
const CHUNKS_BEFORE_WORKERS = 2;

export const backendOption: z.ZodDefault<z.ZodType<Backend>> = z.enum(["auto", "native", "wasm"]).default("auto");

const loadOptions = z.strictObject({
  backend: backendOption,
  precision: z.enum(["int8", "fp32"]).default("int8"),
  onProgress: z
    .custom<LoadOptions["onProgress"]>((value) => typeof value === "function", "expected a function")
    .optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

export async function loadParser(
  host: Host,
  model: string | URL | Uint8Array,
  options: LoadOptions = {},
): Promise<Parser> {
  const { backend, precision, onProgress, signal } = validate(loadOptions, options, "option");
  if (!(typeof model === "string" || model instanceof URL || model instanceof Uint8Array)) {
    throw new UsageError("NO_MODEL", "Give the model as a path, a file URL or bytes. `rootward train` makes one.");
  }
  const kernels = await host.loadKernels(backend);
  const source =
    model instanceof Uint8Array ? { ...bytesSource(model, "The model"), close() {} } : await host.openModel(model);
  let pretrained: Pretrained | undefined;
  try {
    signal?.throwIfAborted();
    const stored = readModel(source);
    const { transformer } = stored.definition;
    if (transformer && !transformer.fineTuned) {
      const location = model instanceof Uint8Array ? null : model;
      const files = await host.findTransformerAgain(transformer.source, location, { onProgress, signal });
      pretrained = await openPretrained(host, files);
    }
    const whole = pretrained ? completedBy(stored, pretrained) : stored;
    return createParser(host, kernels, whole, await splitterOf(whole), precision);
  } finally {
    source.close();
    pretrained?.close();
  }
}

/** Words are split on the calling thread, so that workers need no copies of the tokenizer. */
async function splitterOf({ definition: { transformer }, tokenizer }: Model): Promise<SubwordSplitter | null> {
  if (!transformer || !tokenizer) return null;
  return loadSplitter(tokenizer, transformer.architecture.subwords, nameOf(transformer.source));
}

function asSentence(words: Words): Sentence {
  if (Array.isArray(words) && words.every((form) => typeof form === "string")) return sentenceOf(words);
  if (!(words as Sentence | null)?.words) throw notSentences();
  checkSentence(words);
  return words;
}

const notSentences = (): UsageError =>
  new UsageError("NOT_A_SENTENCE", 'Give a list of sentences, each as a Sentence or as its words: [["It", "works"]].');

function createParser(
  host: Host,
  kernels: Kernels,
  model: Model,
  split: SubwordSplitter | null,
  precision: "int8" | "fp32",
): Parser {
  const { definition, calibrations } = model;
  const values = loadParameters(kernels, parameterSpecsOf(definition), model.floats, Precision[precision]);
  const shared = { definition, values };
  const local = parsingTasks(kernels, shared);
  const pools = new Map<number, Promise<Workers<ParsingTasks>>>();
  const chunkWords = split ? TRANSFORMER_CHUNK_WORDS : CHUNK_WORDS;

  function inputOf(sentence: Sentence, keep: readonly Column[]): Example {
    const example = exampleOf(sentence, keep);
    return split ? { ...example, subwords: split(example.forms) } : example;
  }

  function poolOf(threads: number): Promise<Workers<ParsingTasks>> {
    const pool =
      pools.get(threads) ??
      host.startWorkers<ParsingTasks>({ role: "parse", kernels: kernels.handle, shared }, threads);
    pools.set(threads, pool);
    return pool;
  }

  return {
    info: describeModel(model, kernels, precision),

    annotate(input, options = {}) {
      const { keep, predict } = resolveParseOptions(options, definition.settings);
      if (!(Symbol.iterator in Object(input))) throw notSentences();
      const sentences = Array.from(input, asSentence);
      const examples = sentences.map((sentence) => inputOf(sentence, keep));
      const predictions = local.predict({ examples, options: predict });
      return sentences.map((sentence, i) => annotated(sentence, predictions[i], keep, calibrations[predict.order - 1]));
    },

    parseStream(source, options = {}) {
      const { keep, predict } = resolveParseOptions(options, definition.settings);
      const { threads = host.defaultThreads, signal } = options;
      if (!(Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source))) throw notSentences();
      type Item = { sentence: Sentence; example: Example };
      let wordsSeen = 0;

      async function* items(): AsyncIterable<Item> {
        for await (const words of source) {
          const sentence = asSentence(words);
          wordsSeen += sentence.words.length;
          yield { sentence, example: inputOf(sentence, keep) };
        }
      }

      async function parseChunk(chunk: Item[]): Promise<Sentence[]> {
        const input = { examples: chunk.map(({ example }) => example), options: predict };
        const inWorker = threads > 1 && (pools.has(threads) || wordsSeen > CHUNKS_BEFORE_WORKERS * chunkWords);
        const predictions: Prediction[] = inWorker
          ? await (await poolOf(threads)).run("predict", input)
          : local.predict(input);
        return chunk.map(({ sentence }, i) =>
          annotated(sentence, predictions[i], keep, calibrations[predict.order - 1]),
        );
      }

      return (async function* () {
        const chunks = inChunks(items(), ({ sentence }) => sentence.words.length + 1, chunkWords);
        for await (const sentences of mapInOrder(chunks, parseChunk, 2 * threads)) {
          signal?.throwIfAborted();
          yield* sentences;
        }
      })();
    },

    async close() {
      const running = [...pools.values()];
      pools.clear();
      await Promise.all(running.map(async (pool) => (await pool).close()));
    },
  };
}
