// Raw text to tags, lemmas and trees, beside spaCy. Each side is a process of its own, and all are held to one core.
// ROOTWARD_SPACY_PYTHON names a Python that has en_core_web_sm.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { printMachine, printTable, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";
import { median, ratio, takeTurns } from "./rounds.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], { model: "english", rounds: 7 });
const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const ours = (backend: string, order: string): string[] => [
  process.execPath,
  beside("text-side.js"),
  options.model,
  backend,
  order,
];
const COMMANDS: Record<string, string[]> = {
  spaCy: [process.env.ROOTWARD_SPACY_PYTHON ?? "python3", beside("text-peer.py")],
  Rootward: ours("native", "1"),
  "Rootward, order 2": ours("native", "2"),
  "Rootward, WebAssembly": ours("wasm", "1"),
};

type Answer = Record<"words" | "seconds" | "megabytes", number>;

function start(command: readonly string[]): { ask(text: string): Promise<Answer>; close(): Promise<unknown> } {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const child = spawn("taskset", ["--cpu-list", "0", ...command], { stdio: ["pipe", "pipe", "inherit"], env });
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

const eachSide = <Value>(make: (name: string) => Value): Record<string, Value> =>
  Object.fromEntries(Object.keys(COMMANDS).map((name) => [name, make(name)]));

printMachine();
const startUps = await takeTurns(
  eachSide((name) => async () => {
    const began = performance.now();
    const side = start(COMMANDS[name]);
    await side.ask("The ferry leaves at noon.");
    const milliseconds = performance.now() - began;
    // A process that is still shutting down would slow the start of the next.
    await side.close();
    return milliseconds;
  }),
  options.rounds,
);

// Every round has text that no side has seen, since all of them cache words. The count of words is Rootward's.
const paragraphs = await paragraphsOf(operands[0]);
const texts = Array.from({ length: options.rounds + 1 }, (_, round) => {
  const share = paragraphs.length / (options.rounds + 1);
  return paragraphs.slice(Math.round(round * share), Math.round((round + 1) * share)).join("\n\n");
});
const sides = eachSide((name) => start(COMMANDS[name]));
const answers = eachSide((): Answer[] => []);
await takeTurns(
  eachSide((name) => async (round) => answers[name].push(await sides[name].ask(texts[round]))),
  options.rounds,
);
await Promise.all(Object.values(sides).map((side) => side.close()));

const speeds = eachSide((name) =>
  answers[name].map(({ seconds }, round) => answers.Rootward[round].words / seconds).slice(1),
);
printTable(
  ["", "words/s", "÷ spaCy's", "start-up, ms", "÷ spaCy's", "peak MB"],
  Object.keys(COMMANDS).map((name) => [
    name,
    median(speeds[name]),
    ratio(speeds[name], speeds.spaCy),
    median(startUps[name]),
    ratio(startUps[name], startUps.spaCy),
    answers[name][options.rounds].megabytes,
  ]),
);
