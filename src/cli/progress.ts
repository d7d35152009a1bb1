import { SingleBar } from "cli-progress";
import type { DownloadProgress, TrainingProgress } from "../entries/train.ts";
import { standardStreams } from "../node/standard-streams.ts";
import { say } from "./terminal.ts";

export interface ProgressDisplay {
  update(progress: TrainingProgress | DownloadProgress): void;
  say(message: string): void;
  close(): void;
}

export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export function formatScores(scores: Readonly<Record<string, number>>): string {
  return Object.entries(scores)
    .map(([metric, score]) => `${metric} ${score.toFixed(2)}`)
    .join(", ");
}

function statusOf({ stage, batches, wordsPerSecond, dev, best, secondsLeft }: TrainingProgress): string {
  const score =
    dev && best ? [`LAS ${dev.LAS.toFixed(2)}${best.LAS > dev.LAS ? ` (best ${best.LAS.toFixed(2)})` : ""}`] : [];
  const speed = `${Math.round(wordsPerSecond).toLocaleString("en")} words/s`;
  return [stage === "labelling" ? stage : `batch ${batches}`, speed, ...score, `${duration(secondsLeft)} left`].join(
    ", ",
  );
}

const megabytes = (bytes: number): string => Math.ceil(bytes / 1e6).toLocaleString("en");

/** On a terminal, a bar. In a file, a line for each download and each evaluation, and at least one a minute. */
export function createProgressDisplay(): ProgressDisplay {
  const { stderr } = standardStreams();
  const options = {
    format: "{bar} {percentage}% {status}",
    barsize: 12,
    fps: 4,
    barCompleteChar: "█",
    barIncompleteChar: "░",
  };
  const bar = new SingleBar({ ...options, stream: stderr, linewrap: true, gracefulExit: false });
  let downloading: string | null = null;
  let lastLineAt = Date.now();

  function draw(done: number, status: string): void {
    if (bar.isActive) bar.update(done, { status });
    else bar.start(1, done, { status });
  }

  function showDownload({ file, bytes, totalBytes }: DownloadProgress): void {
    if (stderr.isTTY) draw(bytes / totalBytes, `${file}, ${megabytes(bytes)} of ${megabytes(totalBytes)} MB`);
    else if (file !== downloading) say(`Downloading ${file} (${megabytes(totalBytes)} MB).`);
    downloading = file;
    if (bytes === totalBytes) bar.stop();
  }

  return {
    update(progress) {
      if (progress.stage === "download") showDownload(progress);
      else if (stderr.isTTY) draw(progress.done, statusOf(progress));
      else if (progress.evaluated || Date.now() - lastLineAt >= 60_000) {
        say(`${Math.floor(100 * progress.done)}% ${statusOf(progress)}`);
        lastLineAt = Date.now();
      }
    },
    say(message) {
      bar.stop();
      say(message);
    },
    close: () => bar.stop(),
  };
}
