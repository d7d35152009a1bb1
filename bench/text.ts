// Raw text to written CoNLL-U, beside spaCy. Each side is a process of its own, and all are held to one core.
// ROOTWARD_SPACY_PYTHON names a Python that has en_core_web_sm, and --batch is its batch size.
import { printMachine, printTable, readArguments } from "./command.ts";
import { median, ratio, takeTurns } from "./rounds.ts";
import { type Answer, beside, ourCommand, startSide, textsOf } from "./text-sides.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], { model: "english", rounds: 7, batch: 32 });
const COMMANDS: Record<string, string[]> = {
  spaCy: [process.env.ROOTWARD_SPACY_PYTHON ?? "python3", beside("text-peer.py"), String(options.batch)],
  Rootward: ourCommand(options.model),
  "Rootward, order 2": ourCommand(options.model, { order: 2 }),
  "Rootward, WebAssembly": ourCommand(options.model, { backend: "wasm" }),
};

const eachSide = <Value>(make: (name: string) => Value): Record<string, Value> =>
  Object.fromEntries(Object.keys(COMMANDS).map((name) => [name, make(name)]));

printMachine();
const startUps = await takeTurns(
  eachSide((name) => async () => {
    const began = performance.now();
    const side = startSide(COMMANDS[name]);
    await side.ask("The ferry leaves at noon.");
    const milliseconds = performance.now() - began;
    // A process that is still shutting down would slow the start of the next.
    await side.close();
    return milliseconds;
  }),
  options.rounds,
);

const texts = await textsOf(operands[0], options.rounds + 1, options.model);
const sides = eachSide((name) => startSide(COMMANDS[name]));
const answers = eachSide((): Answer[] => []);
await takeTurns(
  eachSide((name) => async (round) => answers[name].push(await sides[name].ask(texts[round].text))),
  options.rounds,
);
await Promise.all(Object.values(sides).map((side) => side.close()));

const speeds = eachSide((name) => answers[name].map(({ seconds }, round) => texts[round].words / seconds).slice(1));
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
