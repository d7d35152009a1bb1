// `rootward parse` from start to exit, beside spaCy and an earlier build. Each option takes a list with commas.
// ROOTWARD_SPACY_PYTHON names a Python that has en_core_web_sm.
//   --words  the sizes of the text, of which 1 stands for one sentence
//   --nodes  the Node programs to run, of which the first also runs the sides
//   --sides  any of spacy, order2, wasm and shares, and the folders of earlier builds
//   --batch  spaCy's batch sizes, of which the fastest is the one to compare with
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { englishBook, take } from "./book.ts";
import { CLI } from "./cli.ts";
import { percent, printMachine, printTable, readArguments } from "./command.ts";
import { type Cost, measure, scratch, sharesOf } from "./processes.ts";
import { median, ratio } from "./rounds.ts";

const { operands, options } = readArguments(["CORPORA"], {
  words: "1,1500,150000,1500000",
  cores: "1,2",
  nodes: process.execPath,
  sides: "spacy",
  batch: "32",
  rounds: 3,
});
const [nodes, sides] = [options.nodes.split(","), options.sides.split(",").filter(Boolean)];
const [file, output] = [join(scratch, "book.txt"), join(scratch, "book.conllu")];
const FLAGS: Record<string, string[]> = { order2: ["--order", "2"], wasm: ["--backend", "wasm"] };

const parse = (node: string, cli = CLI): string[] => [node, cli, "parse", file, "-o", output];
const nameOf = (node: string): string => `Node ${execFileSync(node, ["--version"], { encoding: "utf8" }).trim()}`;

function commandsOn(cores: number): [name: string, command: string[]][] {
  const peer = [
    process.env.ROOTWARD_SPACY_PYTHON ?? "python3",
    fileURLToPath(new URL("text-peer.py", import.meta.url)),
  ];
  const others = sides.flatMap((side): [string, string[]][] => {
    if (side === "shares") return [];
    if (side === "spacy")
      return options.batch.split(",").map((size) => [`spaCy, batch ${size}`, [...peer, file, size, String(cores)]]);
    return [[side, FLAGS[side] ? [...parse(nodes[0]), ...FLAGS[side]] : parse(nodes[0], join(side, "dist", "cli.js"))]];
  });
  return [...nodes.map((node): [string, string[]] => [`Rootward, ${nameOf(node)}`, parse(node)]), ...others];
}

printMachine();
const book = englishBook(operands[0]);
for (const words of options.words.split(",").map(Number)) {
  writeFileSync(file, words === 1 ? "The ferry leaves at noon.\n" : `${take([...book], words).join("\n\n")}\n`);
  const counts = options.cores.split(",").map(Number);
  const runs = counts.flatMap((cores) =>
    commandsOn(cores).map(([name, command]) => ({ name, command, cores, costs: [] as Cost[] })),
  );
  for (let round = 0; round < options.rounds; round++)
    for (const { command, cores, costs } of round % 2 === 0 ? runs : runs.toReversed())
      costs.push(measure(command, cores));

  const column = ({ costs }: (typeof runs)[number], figure: keyof Cost): number[] => costs.map((cost) => cost[figure]);
  printTable(
    [`${words} words`, "cores", "seconds", "processor", "peak MB", "time ÷ Rootward's", "speed ÷ fewest cores'"],
    runs.map((run) => {
      const seconds = column(run, "seconds");
      const [ours] = runs.filter(({ cores }) => cores === run.cores);
      const [alone] = runs.filter(({ name }) => name === run.name);
      return [
        run.name,
        run.cores,
        median(seconds).toFixed(2),
        median(column(run, "processorSeconds")).toFixed(2),
        median(column(run, "megabytes")),
        run === ours ? "" : ratio(seconds, column(ours, "seconds")),
        run === alone ? "" : ratio(column(alone, "seconds"), seconds),
      ];
    }),
  );
  for (const node of sides.includes("shares") ? nodes : []) {
    for (const cores of counts) {
      const shares = Object.entries(sharesOf(parse(node), cores)).map(
        ([part, share]) => `${part} ${percent(share, 1)}`,
      );
      console.log(`${nameOf(node)} on ${cores}: ${shares.join(", ")}`);
    }
  }
}
