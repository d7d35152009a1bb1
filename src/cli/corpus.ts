import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { ShardJob } from "../corpus/shard.ts";
import type { CorpusSettings } from "../corpus/store.ts";
import type { Submission } from "../corpus/submit.ts";
import type { Fault } from "../corpus/worker.ts";
import { RootwardError, UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import { BUNDLED_MODEL, modelPath, nodeHost } from "../node/host.ts";
import { readRange } from "../node/read-files.ts";
import { addInputOptions, warn } from "./io.ts";
import { threadsOption, wholeNumber } from "./options.ts";
import { addParsingOptions, fixedTokensOf, type ParsingOptions } from "./parse.ts";
import { nextStopSignal } from "./signals.ts";

type SubmitOptions = ParsingOptions &
  Pick<Submission, "out" | "shardBytes"> & { queue?: string; gzip?: boolean; part?: Submission["part"] };

const queueOption = (): Option =>
  new Option("--queue <url>", "a Valkey or Redis server, as redis://:PASSWORD@HOST:PORT");

function partOf(text: string): Submission["part"] {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Write it as I/N, with I from 1 to N.");
}

export function addCorpusCommand(program: Command): void {
  const corpus = program.command("corpus").description("parse a large corpus in shards, on one machine or many");
  const command = corpus
    .command("submit")
    .description("cut files into shards, and queue them or parse them here; repeat it to resume")
    .argument("<paths...>", "files and folders")
    .requiredOption("--out <folder>", "where each input's .conllu file goes")
    .addOption(queueOption())
    .option("--shard-bytes <n>", "cut files into shards of about this size", wholeNumber(1), 4_000_000)
    .option("--part <i/n>", "take only the i-th of n shares, counted from 1", partOf)
    .option("--gzip", "write .conllu.gz");
  addParsingOptions(addInputOptions(command)).action(submit);
  corpus
    .command("work")
    .description("parse shards from a queue")
    .addOption(queueOption().makeOptionMandatory())
    .addOption(threadsOption())
    .option("--until-empty", "stop when no shard is left, instead of waiting for more")
    .action(work);
  corpus
    .command("status")
    .description("show progress, speed, time left and failures")
    .argument("[folder]", "the output folder")
    .option("--out <folder>", "the output folder, named as for submit")
    .addOption(queueOption())
    .option("--json", "print JSON")
    .action(async (folder: string | undefined, options: { out?: string; queue?: string; json?: boolean }) => {
      const { out = folder, queue, json } = options;
      if (out === undefined && queue === undefined)
        throw new UsageError("BAD_OPTION", "Give the output folder, or --queue.");
      await (await import("./corpus-status.ts")).printStatus(out, queue, json);
    });
}

function report({ input, shard }: ShardJob, fault: Fault | null): void {
  console.error(fault ? `Failed ${input}, shard ${shard}: ${fault.message}` : `Parsed ${input}, shard ${shard}.`);
}

/** Defaults are spelt out, so that giving one by name is no change. The model and options are tried first. */
async function settingsOf(
  model: string,
  options: SubmitOptions,
  fixed: CorpusSettings["parse"],
): Promise<CorpusSettings> {
  const {
    backend = "auto",
    precision = "int8",
    from: format,
    encoding,
    textField = "text",
    idField = "id",
    gzip = false,
  } = options;
  const { projective = false, confidence = false, ranges = false, onError = "stop", keep = [], set } = options;
  const { loadParser } = await import("../entries/index.ts");
  const { hashOf } = await import("../corpus/plan.ts");
  const parser = await loadParser(model, { backend, precision });
  const order = options.order ?? (projective ? 1 : parser.info.model.defaultOrder);
  const parse = { order, projective, confidence, ranges, onError, keep: keep.toSorted(), set, ...fixed };
  parser.annotate([], parse);
  const modelHash = await hashOf(readRange(modelPath(model), 0, Infinity));
  return {
    version: manifest.version,
    modelHash,
    load: { backend, precision },
    read: { format, encoding, textField, idField },
    parse,
    gzip,
  };
}

async function submit(operands: string[], options: SubmitOptions): Promise<void> {
  const { files: paths, fixed } = await fixedTokensOf(operands, options);
  const { queue, shardBytes, part = { index: 1, count: 1 }, threads = nodeHost.defaultThreads } = options;
  const model = options.model === undefined || options.model === BUNDLED_MODEL ? BUNDLED_MODEL : resolve(options.model);
  const [out, settings] = [resolve(options.out), await settingsOf(model, options, fixed)];
  const { pendingShards } = await import("../corpus/submit.ts");
  let failed = 0;
  function onUnreadable({ message }: Error): void {
    console.error(message);
    failed++;
  }
  const jobs = pendingShards({ onUnreadable, paths, out, model, settings, shardBytes, part, notify: warn });
  if (queue === undefined) {
    await (await import("../corpus/threads.ts")).runLocally(jobs, threads, (job, fault) => {
      if (fault) failed++;
      report(job, fault);
    });
    console.error((await import("./corpus-status.ts")).describeCorpus(out));
  } else {
    const queued = await (await import("../corpus/queue.ts")).enqueue(queue, jobs, out, warn);
    console.error(`Queued ${count(queued, "shard")} for \`rootward corpus work\`.`);
  }
  checkNoneFailed(failed);
}

function checkNoneFailed(failures: number): void {
  if (failures === 0) return;
  throw new RootwardError(
    "SHARDS_FAILED",
    `The run had ${count(failures, "failure")}. Mend the cause, and submit again.`,
  );
}

async function work({
  queue,
  threads = nodeHost.defaultThreads,
  untilEmpty = false,
}: {
  queue: string;
  threads?: number;
  untilEmpty?: boolean;
}): Promise<void> {
  const stopped = nextStopSignal().then(() =>
    console.error("Finishing the shards in hand. Another signal stops at once."),
  );
  const failed = await (await import("../corpus/queue.ts")).runWorker(queue, {
    threads,
    untilEmpty,
    stopped,
    report,
    warn,
  });
  if (untilEmpty) checkNoneFailed(failed);
}
