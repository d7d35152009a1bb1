import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { count } from "../document/messages.ts";
import type { LoadOptions, ParserInfo } from "../entries/index.ts";
import { DEFAULT_MODEL } from "../node/languages/ready-models.ts";
import { backendOption, largeOption } from "./options.ts";
import { print } from "./terminal.ts";

type Row = [label: string, value: string];

export function addInfoCommand(program: Command): void {
  program
    .command("info")
    .description("describe a model, and the back end in use")
    .argument("[model]", "a language, such as de or german, or a model file", DEFAULT_MODEL)
    .option("--json", "print JSON, with every setting")
    .addOption(largeOption())
    .addOption(backendOption())
    .action(info);
}

async function info(path: string, options: LoadOptions & { json?: boolean }): Promise<void> {
  const { model, backend } = (await import("../node/describe-file.ts")).describeModelFile(path, options);
  if (options.json) return print(`${JSON.stringify({ version: manifest.version, backend, model }, null, 2)}\n`);
  const rows: Row[] = [
    ["Rootward", manifest.version],
    ["Back end", `${backend.name} (${backend.instructionSet})`],
    ...(await rowsOf(model)),
  ];
  for (const [label, value] of rows) print(`${label.padEnd(12)}${value}\n`);
}

function transformerName({ transformer }: ParserInfo["model"]): string {
  if (!transformer) return "none";
  const name = "name" in transformer ? `${transformer.name}@${transformer.revision}` : transformer.folder;
  return `${name}, ${transformer.fineTuned ? "fine-tuned" : transformer.adapted ? "with adapters" : "frozen"}`;
}

/** A longer list of files or treebanks is only counted, and `--json` has it whole. */
const MAX_LISTED = 8;

function goldRowsOf({ data: { train, teacher, treebanks = [] }, batches }: ParserInfo["model"]): Row[] {
  const files = train.length > MAX_LISTED ? count(train.length, "file") : train.join(", ");
  const gold = files || (teacher && treebanks.length === 0 ? "no gold trees" : "sentences given in code");
  const [names, languages] = (["name", "language"] as const).map((key) => new Set(treebanks.map((own) => own[key])));
  const listed = treebanks.map(
    ({ name, language, weight }): Row => ["Treebank", `${name}${language ? ` (${language})` : ""}, weight ${weight}`],
  );
  const counted: Row = ["Treebanks", `${names.size}, in ${count(languages.size, "language")}`];
  return [
    ["Trained on", `${gold}, for ${count(batches, "batch", "batches")}`],
    ...(listed.length > MAX_LISTED ? [counted] : listed),
  ];
}

async function rowsOf(model: ParserInfo["model"]): Promise<Row[]> {
  const { formatScores } = await import("./progress.ts");
  const { dev, vectors, silver, init, teacher, text, lexicon } = model.data;
  return [
    [
      "Model",
      `${model.family}, order ${model.order}${model.defaultOrder < model.order ? " (1 by default)" : ""}, format version ${model.formatVersion}`,
    ],
    ["Language", String(model.settings.language ?? "not stated")],
    ["Parameters", model.parameters.toLocaleString("en")],
    ["Reads", model.readsText ? "raw text, or words" : "words only"],
    ["Predicts", model.columns.join(", ").toUpperCase()],
    ...goldRowsOf(model),
    ...(teacher ? [["Teacher", teacher] as Row] : []),
    ["Silver data", silver.length > 0 ? count(silver.length, "file") : "none"],
    ["Plain text", text ? count(text.length, "file") : "none"],
    ["Lexicon", lexicon?.join(", ") ?? "none"],
    ["Began as", init ?? "random weights"],
    ["Vectors", vectors ?? "none"],
    ["Transformer", transformerName(model)],
    ["Dev scores", `${formatScores(model.devScores)}${dev ? ` (${dev})` : ""}`],
    ["Licence", model.licence ?? "not stated"],
  ];
}
