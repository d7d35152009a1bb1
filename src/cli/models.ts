import { readFileSync, statSync } from "node:fs";
import { type Command, Option } from "commander";
import { UsageError } from "../document/errors.ts";
import { quote } from "../document/messages.ts";
import {
  fileOf,
  installedModels,
  READY_LICENCE,
  type ReadyModel,
  readyModelNamed,
} from "../node/languages/ready-models.ts";
import { packagePath } from "../node/package.ts";
import { showingDownloads } from "./downloads.ts";
import { print, say } from "./terminal.ts";

/** What a scores.json holds for each code. */
type Scores = Record<string, Record<string, number>>;

const SHOWN = ["Words", "UPOS", "Lemmas", "LAS"];

export function addModelsCommand(program: Command): void {
  program
    .command("models")
    .description("list the ready models, which --model takes by code or name")
    .option("--json", "print JSON, with every score")
    .addOption(
      new Option(
        "--download [languages...]",
        "fetch what the large models need (1.6 GB for all), for use offline",
      ).conflicts("json"),
    )
    .action(({ json, download }) => (download ? downloadTransformers(download) : listModels(json)));
}

function largeModelOf(language: string): ReadyModel {
  const ready = readyModelNamed(language, true);
  if (!ready)
    throw new UsageError("BAD_OPTION", `No ready model is called ${quote(language)}. rootward models lists them.`);
  return ready;
}

async function downloadTransformers(languages: true | string[]): Promise<void> {
  const models = languages === true ? installedModels(true) : languages.map(largeModelOf);
  const { fetchTransformers } = await import("../node/languages/ready-loader.ts");
  const folders = await showingDownloads((controls) => fetchTransformers(models, controls));
  for (const folder of folders) say(`${folder} is ready.`);
  if (folders.length === 0) say("This installation has no large models, so there is nothing to download.");
}

interface Row extends Pick<ReadyModel, "name" | "code" | "large"> {
  size: number;
  scores: Scores[string];
  licence: string;
}

function rowsOf(large: boolean): Row[] {
  const models = installedModels(large);
  const path = packagePath("models", large ? "large" : "", "scores.json");
  const scores: Scores = models.length > 0 ? JSON.parse(readFileSync(path, "utf8")) : {};
  return models.map((model) => {
    const { name, code } = model;
    return { name, code, large, size: statSync(fileOf(model)).size, scores: scores[code], licence: READY_LICENCE };
  });
}

function listModels(json?: boolean): void {
  const models = [...rowsOf(false), ...rowsOf(true)];
  if (json) {
    print(`${JSON.stringify(models, null, 2)}\n`);
    return;
  }
  const rows = models.map((model) => [
    model.code,
    model.name,
    model.large ? "large" : `${(model.size / 1e6).toFixed(1)} MB`,
    ...SHOWN.map((measure) => model.scores[measure]?.toFixed(1) ?? ""),
    model.licence,
  ]);
  const width = 1 + Math.max(...models.map(({ name }) => name.length));
  for (const [code, name, ...rest] of [["Code", "Name", "Size", ...SHOWN, "Licence"], ...rows]) {
    const numbers = rest.slice(0, -1).map((cell) => cell.padStart(8));
    print(`${code.padEnd(6)}${name.padEnd(width)}${numbers.join("")}  ${rest.at(-1)}\n`);
  }
  print("\nScores are F1 from raw text, on each language's test set. --model auto picks one for each paragraph.\n");
  if (models.some(({ large }) => large))
    print("--large takes a large model, whose first use downloads 0.5 GB for English and 1.1 GB for the others.\n");
  print(`Each model's credits and weak spots are in ${packagePath("models")}.\n`);
}
