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

async function rowsOf(model: ParserInfo["model"]): Promise<Row[]> {
  const { formatScores } = await import("./progress.ts");
  const { train, dev, vectors, silver, init, teacher, text, lexicon, treebanks = [] } = model.data;
  return [
    [
      "Model",
      `${model.family}, order ${model.order}${model.defaultOrder < model.order ? " (1 by default)" : ""}, format version ${model.formatVersion}`,
    ],
    ["Parameters", model.parameters.toLocaleString("en")],
    ["Reads", model.readsText ? "raw text, or words" : "words only"],
    ["Predicts", model.columns.join(", ").toUpperCase()],
    [
      "Trained on",
      `${train.join(", ") || (teacher ? "no gold trees" : "sentences given in code")}, for ${model.batches.toLocaleString("en")} batches`,
    ],
    ...treebanks.map(
      ({ name, language, weight }): Row => ["Treebank", `${name}${language ? ` (${language})` : ""}, weight ${weight}`],
    ),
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
