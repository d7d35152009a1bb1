// Processes that are given raw text and report how long it took them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { loadParser } from "../src/entries/index.ts";
import { paragraphsOf } from "./prose.ts";

/** `mainShare` is the main thread's share of the processor time. */
export type Answer = Record<"seconds" | "megabytes" | "mainShare", number>;

export interface TextSide {
  ask(text: string): Promise<Answer>;
  close(): Promise<unknown>;
}

export const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export const ourCommand = (model: string, { backend = "native", order = 1, threads = 1 } = {}): string[] => [
  process.execPath,
  beside("text-side.js"),
  ...[model, backend, order, threads].map(String),
];

/** The whole process, with its compiler and garbage collector, is held to the given cores. */
export function startSide(command: readonly string[], cores = "0"): TextSide {
  // Node would spend 50 ms of its start on reading any further certificates that this machine names.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: "", OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const child = spawn("taskset", ["--cpu-list", cores, ...command], { stdio: ["pipe", "pipe", "inherit"], env });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(text) {
      child.stdin.write(`${JSON.stringify(text)}\n`);
      const { done, value } = await answers.next();
      if (done) throw new Error(`${command.join(" ")} stopped.`);
      return JSON.parse(value);
    },
    close() {
      child.stdin.end();
      return once(child, "exit");
    },
  };
}

/** Every round needs text that no side has seen, since all of them cache words. The count of words is Rootward's. */
export async function textsOf(
  treebank: string,
  count: number,
  model: string,
): Promise<{ text: string; words: number }[]> {
  const [paragraphs, parser] = [await paragraphsOf(treebank), await loadParser(model)];
  const start = (round: number): number => Math.round((round * paragraphs.length) / count);
  return Array.from({ length: count }, (_, round) => {
    const text = paragraphs.slice(start(round), start(round + 1)).join("\n\n");
    return { text, words: parser.segment(text).sentences.reduce((sum, { words }) => sum + words.length, 0) };
  });
}
