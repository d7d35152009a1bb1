// What a request asks of a worker thread, and how the worker does it.
import { RootwardError } from "../document/errors.ts";
import { type Sentence, sentenceOf } from "../document/sentence.ts";
import type { ParseOptions, Parser } from "../entries/index.ts";
import { decodeSentences } from "../formats/input.ts";
import { cutIntoBatches } from "../pipeline/batches.ts";
import { type Stages, type UdpipeOutput, udpipeWriter, withOnly, withoutExactSpacing } from "./udpipe-output.ts";

export interface Job {
  model: string;
  /** Raw text, unless `format` says otherwise, or the words of each sentence. */
  input: string | string[][];
  format?: "conllu" | "horizontal" | "vertical";
  options: ParseOptions;
  /** Shared with the main thread, which sets it to 1 when the client has gone. */
  abandoned?: Int32Array;
  /** Without this, the answer is the sentences as JSON. */
  udpipe?: Stages & { normalizedSpaces: boolean; output: UdpipeOutput };
}

/** `json` is the answer's main value. A `fault` is the client's, and a `bug` is ours. */
export type Outcome = { json: string } | { fault: { code: string; message: string } } | { bug: string };

export const ABANDONED = { fault: { code: "ABANDONED", message: "The client has gone." } };

const isAbandoned = ({ abandoned }: Job): boolean => abandoned !== undefined && Atomics.load(abandoned, 0) === 1;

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

/** A long job is parsed this many words at a time, so that only its input and its answer are ever whole. */
const SLICE_WORDS = 3000;

interface Answer {
  add(given: Sentence, parsed: Sentence): void;
  finish(): Outcome;
}

function answerTo({ udpipe }: Job): Answer {
  const parts: string[] = [];
  if (!udpipe) {
    return {
      add: (_given, parsed) => parts.push(JSON.stringify(parsed)),
      finish: () => ({ json: `[${parts.join()}]` }),
    };
  }
  const writer = udpipeWriter(udpipe.output);
  return {
    add(given, parsed) {
      const sentence = withOnly(udpipe, parsed, given);
      const text = writer.write(udpipe.normalizedSpaces ? withoutExactSpacing(sentence) : sentence, parts.length + 1);
      parts.push(JSON.stringify(text).slice(1, -1));
    },
    finish: () => ({ json: `"${parts.join("")}${JSON.stringify(writer.end?.() ?? "").slice(1)}` }),
  };
}

/** Jobs with the same model and options are parsed together, which is faster and changes no result. */
export async function runJobs(jobs: readonly Job[], parsers: ReadonlyMap<string, Parser>): Promise<Outcome[]> {
  const outcomes = new Map<Job, Outcome>();
  const groups = new Map<string, [Job, Sentence[]][]>();
  for (const job of jobs) {
    try {
      const given = await sentencesOf(job, parsers.get(job.model) as Parser);
      const key = JSON.stringify([job.model, job.options, needsNetwork(job)]);
      groups.set(key, [...(groups.get(key) ?? []), [job, given]]);
    } catch (error) {
      outcomes.set(job, failure(error));
    }
  }

  function runTogether(group: readonly [Job, Sentence[]][]): void {
    const [[first]] = group;
    try {
      const answers = group.map(([job]) => answerTo(job));
      const all = group.flatMap(([, sentences], index) =>
        sentences.map((given) => ({ given, answer: answers[index] })),
      );
      for (const slice of cutIntoBatches(all, ({ given }) => given.words.length, SLICE_WORDS)) {
        if (group.every(([job]) => isAbandoned(job))) return;
        const sentences = slice.map(({ given }) => given);
        const parsed = needsNetwork(first)
          ? (parsers.get(first.model) as Parser).annotate(sentences, first.options)
          : sentences;
        for (const [index, { given, answer }] of slice.entries()) answer.add(given, parsed[index]);
      }
      for (const [index, [job]] of group.entries()) outcomes.set(job, answers[index].finish());
    } catch (error) {
      if (group.length === 1) outcomes.set(first, failure(error));
      else for (const member of group) runTogether([member]);
    }
  }
  groups.forEach(runTogether);
  return jobs.map((job) => outcomes.get(job) ?? ABANDONED);
}
