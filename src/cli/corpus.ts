import { existsSync, realpathSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { printable, RootwardError, UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import type { CorpusControls, CorpusOptions } from "../entries/corpus.ts";
import { filesIn } from "../node/folders.ts";
import { checkInputFlags } from "./applicable.ts";
import { showingDownloads } from "./downloads.ts";
import { addInputOptions } from "./io.ts";
import { readLists, withoutListFlags } from "./lists.ts";
import { threadsOption, wholeNumber } from "./options.ts";
import { addParsingOptions, type ParsingOptions } from "./parse.ts";
import { nextStopSignal } from "./signals.ts";
import { print, say, warn, withFlags } from "./terminal.ts";

type SubmitOptions = ParsingOptions & Pick<CorpusOptions, "out" | "queue">;

const queueOption = (): Option =>
  new Option("--queue <url>", "a Valkey or Redis server, as redis://:PASSWORD@HOST:PORT");

function partOf(text: string): CorpusOptions["part"] {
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
    .action(status);
}

const controls: CorpusControls = {
  onShard({ file, shard, fault }) {
    const place = `${printable(file)}, shard ${shard}`;
    if (!fault) say(`Parsed ${place}.`);
    else say(shard === undefined ? fault.message : `Failed ${place}: ${fault.message}`);
  },
  onNotice: warn,
};

async function submit(operands: string[], options: SubmitOptions): Promise<void> {
  const { files, lists } = await readLists(operands, options);
  if (options.queue !== undefined && options.threads !== undefined)
    throw new UsageError(
      "BAD_OPTION",
      "With --queue nothing is parsed here. Give --threads to `rootward corpus work`.",
    );
  const outputs = existsSync(options.out) ? [realpathSync(options.out)] : [];
  await checkInputFlags(
    files.flatMap((path) => [...filesIn(path, outputs)]),
    options,
  );
  const { corpusStatus, submitCorpus } = await import("../entries/corpus.ts");
  const { queued, failed } = await showingDownloads((downloads) =>
    submitCorpus(files, { ...withoutListFlags(options), ...lists }, { ...controls, ...downloads }),
  );
  if (options.queue !== undefined) say(`Queued ${count(queued, "shard")} for \`rootward corpus work\`.`);
  else say((await import("./corpus-status.ts")).describeStatus(await corpusStatus({ out: options.out })));
  checkNoneFailed(failed);
}

async function status(
  folder: string | undefined,
  options: { out?: string; queue?: string; json?: boolean },
): Promise<void> {
  const { out = folder, queue, json } = options;
  if (folder !== undefined && out !== folder)
    throw new UsageError("BAD_OPTION", `Both ${folder} and --out ${out} name the output folder. Give one of them.`);
  const found = await (await import("../entries/corpus.ts")).corpusStatus({ out, queue }, controls);
  const text = json ? JSON.stringify(found, null, 2) : (await import("./corpus-status.ts")).describeStatus(found);
  print(`${withFlags(text)}\n`);
}

function checkNoneFailed(failures: number): void {
  if (failures === 0) return;
  throw new RootwardError(
    "SHARDS_FAILED",
    `The run had ${count(failures, "failure")}. Mend the cause, and submit again.`,
  );
}

async function work(options: { queue: string; threads?: number; untilEmpty?: boolean }): Promise<void> {
  const stop = new AbortController();
  void nextStopSignal().then(() => {
    say("Finishing the shards in hand. Another signal stops at once.");
    stop.abort();
  });
  const { workOnQueue } = await import("../entries/corpus.ts");
  const { failed } = await workOnQueue(options, { ...controls, signal: stop.signal });
  if (options.untilEmpty) checkNoneFailed(failed);
}
