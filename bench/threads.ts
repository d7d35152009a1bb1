// Whether threads scale: one process with two threads, beside two processes that each take half of the text.
import { printMachine, printTable, readArguments } from "./command.ts";
import { median, ratio, takeTurns, wordsPerSecond } from "./rounds.ts";
import { ourCommand, startSide, textsOf } from "./text-sides.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], { model: "english", rounds: 3 });
printMachine();
const halves = await textsOf(operands[0], 2 * (options.rounds + 1), options.model);
const threaded = startSide(ourCommand(options.model, { threads: 2 }), "0,1");
const apart = ["0", "1"].map((core) => startSide(ourCommand(options.model), core));
const mainShares: number[] = [];

const timed = (work: (texts: string[]) => Promise<unknown>) => (round: number) => {
  const [first, second] = halves.slice(2 * round);
  return wordsPerSecond(first.words + second.words, () => work([first.text, second.text]));
};
const speeds = await takeTurns(
  {
    threads: timed(async (texts) => mainShares.push((await threaded.ask(texts.join("\n\n"))).mainShare)),
    processes: timed((texts) => Promise.all(apart.map((side, half) => side.ask(texts[half])))),
  },
  options.rounds,
);
await Promise.all([threaded, ...apart].map((side) => side.close()));

printTable(
  ["", "words/s", "÷ two processes'", "main thread's share of the time"],
  [
    ["Two processes", median(speeds.processes), "1", ""],
    [
      "Two threads",
      median(speeds.threads),
      ratio(speeds.threads, speeds.processes),
      `${(100 * median(mainShares.slice(1))).toFixed(1)}%`,
    ],
  ],
);
