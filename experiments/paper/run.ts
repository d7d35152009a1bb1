// Runs any part of the grid, and records each run as it ends. See README.md.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename, dirname, join } from "node:path";
import { Command, Option } from "commander";
import { packagePath } from "../../src/node/package.ts";
import { RUNS, type Run } from "./grid.ts";
import { measure, rootward } from "./measure.ts";
import { addRecord, RECORDS, type RunRecord, readJsonLines, readRecords } from "./records.ts";

const more = (value: string, earlier: string[]): string[] => [...earlier, value];
const vectorPrefixOf = (treebank: string): string => `${treebank.split("_")[0]}=`;
const program = new Command("run.ts")
  .argument("<treebanks>", "a folder of UD 2.3 treebanks")
  .argument("<work>", "a folder for the models")
  .option("--only <pattern>", "which runs, by their names", "/(bert-)?(marginal|hinge|second)$")
  .option("--list", "only say which of them are done")
  .option("--vectors <lang=file>", "word vectors for a language", more, [])
  .option("--set <key=value>", "a further setting for every run", more, [])
  .option("--threads <n>", "for training", "2")
  .option("--records <file>", "where finished runs are recorded", RECORDS)
  // Runs always resume. A stopped `rootward train` asks for this flag, so it is accepted.
  .addOption(new Option("--resume").hideHelp())
  .parse();
const flags = program.opts<
  Record<"only" | "threads" | "records", string> & Record<"vectors" | "set", string[]> & { list?: true }
>();
const [treebanks, work] = program.args;
if (!existsSync(treebanks)) program.error(`There is no folder ${treebanks}.`);
if (flags.set.length > 0 && flags.records === RECORDS) program.error("Give runs with --set their own --records FILE.");
for (const entry of flags.vectors) {
  if (RUNS.some(({ treebank }) => entry.startsWith(vectorPrefixOf(treebank)))) continue;
  program.error(`--vectors ${entry} must start with the language of a treebank, as in en=FILE for en_ewt.`);
}
const files = readdirSync(treebanks, { recursive: true, encoding: "utf8" });
const commit = execFileSync("git", ["describe", "--always", "--dirty"], {
  cwd: packagePath(),
  encoding: "utf8",
}).trim();

/** Finds `hu_szeged-ud-dev.conllu`, as UD releases it, or `hu_szeged/dev.conllu`. Either may be gzipped. */
function fileOf(treebank: string, split: string): string | undefined {
  const file = files.find((name) =>
    RegExp(`(^|[/\\\\])${treebank}(-ud-|[/\\\\])${split}\\.conllu(\\.gz)?$`).test(name),
  );
  return file && join(treebanks, file);
}

const stemOf = (name: string): string => join(work, name);
/** A line for each start of a run, which may be resumed or measured later under another commit or other flags. */
const startsPath = ({ name }: Run): string => `${stemOf(name)}.starts.jsonl`;
const startsOf = (run: Run): Pick<RunRecord, "command" | "commit">[] =>
  existsSync(startsPath(run)) ? readJsonLines(startsPath(run)) : [];

/** Each option that names a file. */
function inputsOf({ treebank, readsVectors, pruner }: Run): [option: string, path: string][] {
  const prefix = vectorPrefixOf(treebank);
  const vectors = flags.vectors.find((entry) => entry.startsWith(prefix))?.slice(prefix.length);
  const inputs = {
    "--train": fileOf(treebank, "train"),
    "--dev": fileOf(treebank, "dev"),
    "--vectors": readsVectors && vectors,
    "--pruner": pruner && `${stemOf(pruner)}.safetensors`,
  };
  return Object.entries(inputs).flatMap(([option, path]) => (path ? [[option, path]] : []));
}

const optionsOf = ({ options }: Run): string[] => [...options, ...flags.set.flatMap((setting) => ["--set", setting])];

function train(run: Run): void {
  const model = `${stemOf(run.name)}.safetensors`;
  const inputs = inputsOf(run).flatMap(([option, path]) => [option, basename(path)]);
  const command = ["rootward train", ...inputs, ...optionsOf(run), "--threads"].join(" ");
  if (existsSync(model)) {
    if (startsOf(run).at(-1)?.command.startsWith(command)) return;
    program.error(`${model} was trained by another command. Delete it, or choose another work folder.`);
  }
  const pruner = RUNS.find(({ name }) => name === run.pruner);
  if (pruner) train(pruner);
  console.error(`\n${run.name}`);
  mkdirSync(dirname(model), { recursive: true });
  appendFileSync(startsPath(run), `${JSON.stringify({ command: `${command} ${flags.threads}`, commit })}\n`);
  rootward("train", ...inputsOf(run).flat(), ...optionsOf(run), "--out", model, "--threads", flags.threads, "--resume");
}

function patternOf(source: string): RegExp {
  try {
    return RegExp(source);
  } catch (error) {
    return program.error(`--only: ${(error as Error).message}`);
  }
}

const present = RUNS.filter(({ treebank }) => ["train", "dev", "test"].every((split) => fileOf(treebank, split)));
if (present.length === 0) {
  program.error(
    `${treebanks} has no treebank's train, dev and test files, such as hu_szeged-ud-dev.conllu or hu_szeged/dev.conllu.`,
  );
}
const chosen = present.filter(({ name }) => patternOf(flags.only).test(name));
if (chosen.length === 0) program.error(`No run on the treebanks in ${treebanks} matches ${flags.only}.`);
for (const run of chosen) {
  const isDone = readRecords(flags.records).has(run.name);
  if (flags.list) console.log(run.name, isDone ? "done" : "to do");
  else if (isDone) console.error(`${run.name} is already recorded in ${flags.records}.`);
  if (flags.list || isDone) continue;
  train(run);
  const starts = startsOf(run);
  addRecord(flags.records, {
    name: run.name,
    command: starts[starts.length - 1].command,
    commit: [...new Set(starts.map((start) => start.commit))].join(", "),
    machine: cpus()[0].model,
    ...(await measure(stemOf(run.name), fileOf(run.treebank, "test") as string)),
  });
}
