import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { statusOf } from "../corpus/status.ts";
import { settingsPath } from "../corpus/store.ts";
import { count } from "../document/messages.ts";
import { warn } from "./io.ts";
import { duration } from "./progress.ts";

const MAX_LISTED = 20;

const line = (label: string, value: string): string => `${label.padEnd(12)}${value}`;
const share = ({ done, total }: { done: number; total: number }): string =>
  `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;

export function describeCorpus(out: string): string {
  const { files, shards, bytes, words, passedOver, wordsPerSecond, secondsLeft, failures, warnings } = statusOf(out);
  return [
    line("Corpus", out),
    line("Files", `${share(files)} done`),
    line(
      "Shards",
      `${share(shards)} done (${Math.floor(100 * (bytes.total > 0 ? bytes.done / bytes.total : 1))}% of the bytes), ${shards.failed} failed`,
    ),
    line(
      "Words",
      words.toLocaleString("en") + (passedOver > 0 ? `, with ${count(passedOver, "sentence")} passed over` : ""),
    ),
    line("Speed", wordsPerSecond === null ? "not yet known" : `${wordsPerSecond.toLocaleString("en")} words/s`),
    line("Time left", secondsLeft === null ? "not yet known" : duration(secondsLeft)),
    ...warnings.slice(0, MAX_LISTED).map((warning) => line("Warning", warning)),
    ...failures
      .slice(0, MAX_LISTED)
      .map(({ file, shard, message }) => line("Failed", `${file}, shard ${shard}: ${message}`)),
    ...(failures.length > MAX_LISTED ? [line("", "--json lists the rest.")] : []),
  ].join("\n");
}

/** Without a folder, of every corpus that was submitted to the queue and can be seen from here. */
export async function printStatus(out: string | undefined, address: string | undefined, json = false): Promise<void> {
  const { queue, folders = [] } =
    address === undefined ? {} : await (await import("../corpus/queue.ts")).queueStatus(address, warn);
  const shown = out === undefined ? folders.filter((folder) => existsSync(settingsPath(folder))) : [resolve(out)];
  if (json) return console.log(JSON.stringify({ queue, corpora: shown.map(statusOf) }, null, 2));
  const heading =
    queue &&
    line(
      "Queue",
      `${queue.waiting} waiting, ${queue.running} running, ${queue.workers === null ? "workers hidden from this user" : count(queue.workers, "worker")}`,
    );
  console.log([heading ?? [], shown.map(describeCorpus)].flat().join("\n\n"));
}
