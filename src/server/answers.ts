// Does what a request asks, on the path that all parsing takes, and writes the answer's main value as JSON.
import { setMaxListeners } from "node:events";
import { sentenceOf } from "../document/sentence.ts";
import { isLayout } from "../document/text-document.ts";
import { decodeSentences, type ParseOptions, type Sentence, type StreamSource } from "../entries/index.ts";
import {
  checkOptionsFor,
  type Languages,
  type Pipeline,
  pipelineOf,
  readersAhead,
  type Threads,
} from "../node/parsing.ts";
import {
  type Sentences,
  type Stages,
  type UdpipeOutput,
  udpipeText,
  withOnly,
  withoutExactSpacing,
} from "./udpipe-output.ts";

export interface ParseRequest {
  /** The input is raw text, unless `format` says otherwise, or the words of each sentence. */
  input: string | string[][];
  format?: "conllu" | "horizontal" | "vertical";
  options: ParseOptions;
  /** Without these, the answer is the sentences as JSON. */
  udpipe?: Stages & { normalizedSpaces: boolean; output: UdpipeOutput };
}

export interface Answer {
  json: string;
  warnings: string[];
  /** These are the languages of the answer's sentences. */
  languages: Set<string | undefined>;
}

/** Longer markup takes so long to read that the thread which serves all requests must not do it. */
const MAX_MARKUP_READ_HERE = 20_000;

function sourceOf({ input, format }: ParseRequest): StreamSource {
  if (typeof input !== "string") return input.map(sentenceOf);
  return format ? decodeSentences(input, { format, file: "data" }) : [input];
}

async function* sentencesOf(pipeline: Pipeline, request: ParseRequest, signal: AbortSignal): AsyncIterable<Sentence> {
  const { udpipe, options } = request;
  if (!udpipe || (udpipe.tagger && udpipe.parser)) {
    for await (const sentences of pipeline.stream(sourceOf(request), { ...options, signal })) yield* sentences;
    return;
  }
  const given: Sentence[] = [];
  for await (const sentences of pipeline.stream(sourceOf(request), { ...options, signal }, "words"))
    given.push(...sentences);
  if (!udpipe.tagger && !udpipe.parser) return yield* given;
  let next = 0;
  for await (const parsed of pipeline.stream(given, { keep: udpipe.tagger ? [] : ["upos"], signal }))
    yield* parsed.map((sentence) => withOnly(udpipe, sentence, given[next++]));
}

async function jsonOf({ udpipe }: ParseRequest, sentences: Sentences): Promise<string> {
  const parts: string[] = [];
  if (!udpipe) {
    for await (const sentence of sentences) parts.push(JSON.stringify(sentence));
    return `[${parts.join()}]`;
  }
  const spaced = udpipe.normalizedSpaces ? withoutExactSpacing(sentences) : sentences;
  for await (const text of udpipeText(spaced, udpipe.output)) parts.push(JSON.stringify(text).slice(1, -1));
  return `"${parts.join("")}"`;
}

/** An abort drops the request's jobs that have not begun. */
export async function answer(
  request: ParseRequest,
  models: Languages,
  threads: Threads,
  signal: AbortSignal,
): Promise<Answer> {
  const { input, format, options } = request;
  checkOptionsFor(typeof input === "string" && !format ? "text" : "sentences", options);
  // Each of the request's jobs listens to the signal, and Node warns of more than ten listeners.
  setMaxListeners(0, signal);
  const { from = "text" } = options;
  const isLongMarkup = typeof input === "string" && !isLayout(from) && input.length > MAX_MARKUP_READ_HERE;
  const readers = isLongMarkup ? await readersAhead(threads, { text: input, from, options }, signal) : undefined;
  const [warnings, languages] = [[] as string[], new Set<string | undefined>()];
  const pipeline = pipelineOf(models, { threads, readers, onNotice: (message) => warnings.push(message) });
  async function* noted(): AsyncIterable<Sentence> {
    for await (const sentence of sentencesOf(pipeline, request, signal)) {
      languages.add(sentence.language);
      yield sentence;
    }
  }
  return { json: await jsonOf(request, noted()), warnings, languages };
}
