// Parses one shard, and joins a file's parts once all are there. Any number of workers may do either at once.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { RootwardError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { isSentence, type TextDocument } from "../document/text-document.ts";
import { decodeInput } from "../formats/input.ts";
import { buffered } from "../formats/output.ts";
import { decodeFile } from "../node/encodings.ts";
import { explained } from "../node/file-errors.ts";
import { nameWithin } from "../node/folders.ts";
import { fromFile } from "../node/input.ts";
import { readBytes, readRange } from "../node/read-files.ts";
import { writeFileAtomically } from "../node/write-files.ts";
import { checkNotAllForeign } from "../pipeline/foreign.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { hashOf } from "./plan.ts";
import {
  type CorpusSettings,
  type FilePlan,
  finishedPath,
  isFinished,
  makeFolder,
  planPath,
  readRecord,
  type ShardResult,
  settingsPath,
  shardPath,
  workFolder,
  writeRecord,
} from "./store.ts";

/** A ticket names a shard to parse, and is what goes into a queue. The plan in `out` has the rest. */
export interface ShardTicket extends Pick<FilePlan, "input" | "output" | "id"> {
  out: string;
  model: string | undefined;
  shard: number;
  bytes: [start: number, end: number];
}

export const partPath = (out: string, plan: FilePlan, shard: number): string =>
  shardPath(out, plan, shard, plan.output.endsWith(".gz") ? "part.gz" : "part");

export const hasPart = (out: string, plan: FilePlan, shard: number): boolean =>
  existsSync(shardPath(out, plan, shard, "done")) && existsSync(partPath(out, plan, shard));

/** No shard can know that its whole file is in a language without a model, so their results are put together. */
const languagesIn = (out: string, plan: FilePlan): (string | null)[] =>
  plan.shards.flatMap((_, shard) => readRecord<ShardResult>(shardPath(out, plan, shard, "done"))?.languages ?? [null]);

/** Lends `use` the pipeline of a corpus, whose models stay loaded until `use` is done. */
export type WithPipeline = <Result>(
  model: string | undefined,
  settings: CorpusSettings,
  use: (pipeline: Pipeline) => Result | Promise<Result>,
) => Promise<Result>;

export async function runShard(ticket: ShardTicket, withPipeline: WithPipeline, threads: number): Promise<void> {
  const { out, shard } = ticket;
  const settings = readRecord<CorpusSettings>(settingsPath(out));
  const plan = readRecord<FilePlan>(planPath(out, ticket.output));
  if (!settings || !plan) {
    throw new RootwardError(
      "FILE_NOT_SHARED",
      `${out} is not here as it was submitted. Mount it at the same path on every machine.`,
    );
  }
  // The ticket is out of date if a later submission has found the input changed, and planned it anew.
  if (plan.id !== ticket.id || isFinished(out, plan)) return;
  try {
    if (!hasPart(out, plan, shard)) {
      makeFolder(workFolder(out, plan));
      const result = await withPipeline(ticket.model, settings, (pipeline) =>
        parseShard(plan, shard, settings, pipeline, threads, partPath(out, plan, shard)),
      );
      await writeRecord(shardPath(out, plan, shard, "done"), result);
    }
    rmSync(shardPath(out, plan, shard, "failed"), { force: true });
    // The search for a missing part begins at the end, since the last shard is the likeliest to be missing.
    if (plan.shards.findLastIndex((_, other) => !hasPart(out, plan, other)) < 0) {
      const languages = languagesIn(out, plan);
      if (!languages.includes(null) && settings.parse.onError !== "keep")
        await withPipeline(ticket.model, settings, (pipeline) => checkNotAllForeign(pipeline.languages, languages));
      await joinParts(out, plan);
    }
  } catch (error) {
    // Another worker has finished the file, and cleared away what this one was using.
    if (!isFinished(out, plan)) throw error;
  }
  if (!isFinished(out, plan)) return;
  const leftovers = readdirSync(workFolder(out, plan)).filter((name) => /\.(?:part|gz|tmp)$/.test(name));
  for (const name of leftovers) rmSync(join(workFolder(out, plan), name), { force: true });
}

async function parseShard(
  plan: FilePlan,
  index: number,
  { read, parse }: CorpusSettings,
  pipeline: Pipeline,
  threads: number,
  part: string,
): Promise<ShardResult> {
  const { input: file, format = read.format, encoding = read.encoding } = plan;
  const { start, end, hash, line, sentences, documents, position } = plan.shards[index];
  const result: ShardResult = { words: 0, passedOver: 0, began: Date.now(), ended: 0 };
  const languages = new Set<string | null>();
  const isWhole = plan.shards.length === 1;
  // A document is named by its input's path within the corpus, whose folders are those of the output's path.
  const name = nameWithin(".", join(dirname(plan.output), basename(file)));

  async function checkUnchanged(): Promise<void> {
    if ((await hashOf(readRange(file, start, index + 1 < plan.shards.length ? end : Infinity))) === hash) return;
    throw new RootwardError("INPUT_CHANGED", `${file} has changed since it was submitted. Submit it again.`);
  }

  async function* items(): AsyncIterable<Sentence | TextDocument> {
    const { onError } = parse;
    const onBadBytes =
      onError === "keep" ? ({ message }: Error) => Object.assign(result, { warning: message }) : undefined;
    const text = decodeFile(isWhole ? readBytes(file) : readRange(file, start, end), {
      file,
      format,
      encoding,
      onBadBytes,
      firstLine: line,
    });
    for await (const item of decodeInput(text, { ...read, file, format, onError, firstLine: line }))
      yield isSentence(item) ? item : { ...fromFile(item, name), isStored: true };
  }

  async function* trees(): AsyncIterable<string> {
    await checkUnchanged();
    const shardStart = isWhole ? undefined : { sentences, documents, position };
    for await (const written of pipeline.write(items(), { ...parse, threads }, shardStart)) {
      for (const { conllu, words, passedOver, foreignLanguage } of written) {
        languages.add(foreignLanguage);
        result.words += words;
        result.passedOver += passedOver;
        yield conllu;
      }
    }
    await checkUnchanged();
  }

  await writeFileAtomically(part, buffered(trees()));
  return { ...result, languages: [...languages], ended: Date.now() };
}

/** The joining is done among the parts, so that a kill leaves nothing in the output tree. */
async function joinParts(out: string, plan: FilePlan): Promise<void> {
  async function* bytes(): AsyncIterable<Uint8Array> {
    // Gzip files that are laid end to end are one gzip file.
    for (const shard of plan.shards.keys()) yield* readRange(partPath(out, plan, shard), 0, Infinity);
  }
  const [joined, output] = [join(workFolder(out, plan), `${randomUUID()}.tmp`), join(out, plan.output)];
  await writeFileAtomically(joined, bytes());
  if (readRecord<FilePlan>(planPath(out, plan.output))?.id !== plan.id) return;
  makeFolder(dirname(output));
  await rename(joined, output).catch((error: unknown) => Promise.reject(explained(error, "write", output)));
  await writeRecord(finishedPath(out, plan), {});
}
