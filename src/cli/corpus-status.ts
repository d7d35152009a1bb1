import { printable } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import type { CorpusStatus, corpusStatus } from "../entries/corpus.ts";
import { duration } from "./progress.ts";

const MAX_LISTED = 20;

const line = (label: string, value: string): string => `${label.padEnd(12)}${value}`;
const share = ({ done, total }: { done: number; total: number }): string =>
  `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;

function describeCorpus(status: CorpusStatus): string {
  const { out, files, shards, bytes, words, passedOver, wordsPerSecond, secondsLeft, failures, warnings } = status;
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

export function describeStatus({ queue, corpora }: Awaited<ReturnType<typeof corpusStatus>>): string {
  const heading =
    queue &&
    line(
      "Queue",
      `${queue.waiting} waiting, ${queue.running} running, ${queue.workers === null ? "workers hidden from this user" : count(queue.workers, "worker")}`,
    );
  return printable([heading ?? [], corpora.map(describeCorpus)].flat().join("\n\n"));
}
