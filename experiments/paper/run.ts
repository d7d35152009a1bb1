// Runs any part of the grid, and records each run as it ends. See README.md.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { packagePath } from "../../src/node/package.ts";
import { RUNS, type Run } from "./grid.ts";
import { measure, rootward } from "./measure.ts";
import { addRecord, RECORDS, readRecords } from "./records.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "/(bert-)?(marginal|hinge|second)$" },
    vectors: { type: "string", multiple: true, default: [] },
    set: { type: "string", multiple: true, default: [] },
    threads: { type: "string", default: "2" },
    records: { type: "string", default: RECORDS },
    list: { type: "boolean" },
  },
});
if (positionals.length !== 2) throw new Error("Give the folder of the treebanks, and one to work in.");
const [treebanks, work] = positionals;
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
const commitsOf = ({ name }: Run): string => `${stemOf(name)}.commits`;

/** Each option that names a file. */
function inputsOf({ treebank, readsVectors, pruner }: Run): [option: string, path: string][] {
  const prefix = `${treebank.split("_")[0]}=`;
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
  if (existsSync(model)) return;
  const pruner = RUNS.find(({ name }) => name === run.pruner);
  if (pruner) train(pruner);
  console.error(`\n${run.name}`);
  mkdirSync(dirname(model), { recursive: true });
  // A run may be resumed, or measured, under a later commit than it began with.
  appendFileSync(commitsOf(run), `${commit}\n`);
  rootward("train", ...inputsOf(run).flat(), ...optionsOf(run), "--out", model, "--threads", flags.threads, "--resume");
}

const chosen = RUNS.filter(
  ({ name, treebank }) =>
    RegExp(flags.only).test(name) && ["train", "dev", "test"].every((split) => fileOf(treebank, split)),
);
if (chosen.length === 0) throw new Error(`No run on the treebanks in ${treebanks} matches ${flags.only}.`);
for (const run of chosen) {
  const isDone = readRecords(flags.records).has(run.name);
  if (flags.list) console.log(run.name, isDone ? "done" : "to do");
  if (flags.list || isDone) continue;
  train(run);
  const inputs = inputsOf(run).flatMap(([option, path]) => [option, basename(path)]);
  addRecord(flags.records, {
    name: run.name,
    command: ["rootward train", ...inputs, ...optionsOf(run), "--threads", flags.threads].join(" "),
    commit: [...new Set(readFileSync(commitsOf(run), "utf8").trim().split("\n"))].join(", "),
    machine: cpus()[0].model,
    ...(await measure(stemOf(run.name), fileOf(run.treebank, "test") as string)),
  });
}
