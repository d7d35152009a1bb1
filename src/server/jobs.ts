// What a request asks of a worker thread, and how the worker does it.
import { RootwardError } from "../document/errors.ts";
import { sentenceOf } from "../document/sentence.ts";
import { decodeSentences, type ParseOptions, type Parser, type Sentence } from "../entries/index.ts";
import {
  type Sentences,
  type Stages,
  type UdpipeOutput,
  udpipeText,
  withOnly,
  withoutExactSpacing,
} from "./udpipe-output.ts";

export interface Job {
  model: string;
  /** Raw text, unless `format` says otherwise, or the words of each sentence. */
  input: string | string[][];
  format?: "conllu" | "horizontal" | "vertical";
  options: ParseOptions;
  /** Without this, the answer is the sentences as JSON. */
  udpipe?: Stages & { normalizedSpaces: boolean; output: UdpipeOutput };
}

/** `json` is the answer's main value. A `fault` is the client's, and a `bug` is ours. */
export type Outcome = { json: string } | { fault: { code: string; message: string } } | { bug: string };

export const ABANDONED = { fault: { code: "ABANDONED", message: "The client has gone." } };

/** About 2,000 words: enough to parse at full speed, and little enough that a short request is not held up. */
export const SLICE_CHARACTERS = 12_000;
const CHARACTERS_PER_WORD = 6;

export const sizeOf = ({ input }: Job): number =>
  typeof input === "string"
    ? input.length
    : input.reduce((size, words) => size + CHARACTERS_PER_WORD * (words.length + 1), 0);

export const isLong = (job: Job): boolean => sizeOf(job) > SLICE_CHARACTERS;

function failure(error: unknown): Outcome {
  if (error instanceof RootwardError) return { fault: { code: error.code, message: error.message } };
  return { bug: error instanceof Error ? String(error.stack) : String(error) };
}

async function sentencesOf({ input, format, options }: Job, parser: Parser): Promise<Sentence[]> {
  if (typeof input !== "string") return input.map(sentenceOf);
  if (!format) return parser.segment(input, options).sentences;
  const sentences: Sentence[] = [];
  for await (const sentence of decodeSentences(input, { format, file: "data" })) sentences.push(sentence);
  return sentences;
}

const needsNetwork = ({ udpipe }: Job): boolean => !udpipe || udpipe.tagger || udpipe.parser;

/** The sentences of jobs that are alike but for their input and output, with the columns that those ask for. */
function processed(job: Job, given: Sentence[], parser: Parser): Sentence[] {
  if (!needsNetwork(job)) return given;
  const parsed = parser.annotate(given, job.options);
  return job.udpipe ? parsed.map((sentence, at) => withOnly(job.udpipe as Stages, sentence, given[at])) : parsed;
}

async function answerTo({ udpipe }: Job, sentences: Sentences): Promise<Outcome> {
  const parts: string[] = [];
  if (!udpipe) {
    for await (const sentence of sentences) parts.push(JSON.stringify(sentence));
    return { json: `[${parts.join()}]` };
  }
  const spaced = udpipe.normalizedSpaces ? withoutExactSpacing(sentences) : sentences;
  for await (const text of udpipeText(spaced, udpipe.output)) parts.push(JSON.stringify(text).slice(1, -1));
  return { json: `"${parts.join("")}"` };
}

/** A long job is parsed a slice at a time, so that it can be stopped, and its parsed sentences are never all held. */
async function* inSlices(job: Job, parser: Parser, isCancelled: () => boolean): AsyncIterable<Sentence> {
  const { input, format, options, udpipe } = job;
  function checkWanted(): void {
    if (isCancelled()) throw new RootwardError(ABANDONED.fault.code, ABANDONED.fault.message);
  }
  if (typeof input === "string" && !format && (!udpipe || (udpipe.tagger && udpipe.parser))) {
    for await (const sentence of parser.parseStream([input], { ...options, threads: 1 })) {
      checkWanted();
      yield sentence;
    }
    return;
  }
  let [slice, size]: [Sentence[], number] = [[], 0];
  for (const sentence of await sentencesOf(job, parser)) {
    slice.push(sentence);
    size += CHARACTERS_PER_WORD * (sentence.words.length + 1);
    if (size < SLICE_CHARACTERS) continue;
    yield* processed(job, slice, parser);
    checkWanted();
    [slice, size] = [[], 0];
  }
  yield* processed(job, slice, parser);
}

/** One job's fault must not fail the others, so after any fault each is done alone. */
async function runTogether(jobs: readonly Job[], parser: Parser): Promise<Outcome[]> {
  try {
    const given = await Promise.all(jobs.map((job) => sentencesOf(job, parser)));
    const all = processed(jobs[0], given.flat(), parser);
    return await Promise.all(jobs.map((job, index) => answerTo(job, all.splice(0, given[index].length))));
  } catch (error) {
    if (jobs.length === 1) return [failure(error)];
    return (await Promise.all(jobs.map((job) => runTogether([job], parser)))).flat();
  }
}

/**
 * Short jobs with the same model and options are parsed together, which is faster and changes no result. The `choosing`
 * models are the exception, since they would take the jobs for one document.
 */
export async function runJobs(
  jobs: readonly Job[],
  parsers: ReadonlyMap<string, Parser>,
  isCancelled: () => boolean,
  choosing: ReadonlySet<string> = new Set(),
): Promise<Outcome[]> {
  const outcomes = new Map<Job, Outcome>();
  const keys = jobs.map(({ model, options, udpipe }, index) =>
    JSON.stringify([model, options, udpipe?.tagger, udpipe?.parser, choosing.has(model) && index]),
  );
  for (const [index, job] of jobs.entries()) {
    const parser = parsers.get(job.model) as Parser;
    if (isLong(job)) outcomes.set(job, await answerTo(job, inSlices(job, parser, isCancelled)).catch(failure));
    if (outcomes.has(job)) continue;
    const alike = jobs.filter((other, at) => keys[at] === keys[index] && !isLong(other));
    for (const [at, outcome] of (await runTogether(alike, parser)).entries()) outcomes.set(alike[at], outcome);
  }
  return jobs.map((job) => outcomes.get(job) as Outcome);
}
