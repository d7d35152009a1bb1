import { readFileSync, statSync } from "node:fs";
import type { Command } from "commander";
import { fileOf, installedModels, READY_LICENCE } from "../node/languages/ready-models.ts";
import { packagePath } from "../node/package.ts";
import { print } from "./terminal.ts";

/** What models/scores.json holds for each code. */
type Scores = Record<string, Record<string, number>>;

const SHOWN = ["Words", "UPOS", "Lemmas", "LAS"];

export function addModelsCommand(program: Command): void {
  program
    .command("models")
    .description("list the ready models, which --model takes by code or name")
    .option("--json", "print JSON, with every score")
    .action(listModels);
}

function listModels({ json }: { json?: boolean }): void {
  const scores: Scores = JSON.parse(readFileSync(packagePath("models", "scores.json"), "utf8"));
  const models = installedModels().map((model) => {
    const { name, code } = model;
    return { name, code, size: statSync(fileOf(model)).size, scores: scores[code], licence: READY_LICENCE };
  });
  if (json) {
    print(`${JSON.stringify(models, null, 2)}\n`);
    return;
  }
  const rows = models.map((model) => [
    model.code,
    model.name,
    `${(model.size / 1e6).toFixed(1)} MB`,
    ...SHOWN.map((measure) => model.scores[measure].toFixed(1)),
    model.licence,
  ]);
  for (const [code, name, ...rest] of [["Code", "Name", "Size", ...SHOWN, "Licence"], ...rows]) {
    const numbers = rest.slice(0, -1).map((cell) => cell.padStart(8));
    print(`${code.padEnd(6)}${name.padEnd(11)}${numbers.join("")}  ${rest.at(-1)}\n`);
  }
  print("\nScores are F1 from raw text, on each language's test set. --model auto picks one for each document.\n");
  print(`Each model's credits and weak spots are in ${packagePath("models")}.\n`);
}
