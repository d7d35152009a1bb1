import type { Command } from "commander";
import { printable, UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import type { CheckOptions, CheckReport, Finding } from "../entries/treebank.ts";
import { filesOfModel } from "../node/languages/ready-models.ts";
import { checkReadable } from "../node/read-files.ts";
import { showingDownloads } from "./downloads.ts";
import { guardFiles } from "./guard.ts";
import { encodingOption, largeOption, wholeNumber } from "./options.ts";
import { markFailed, print, withFlags } from "./terminal.ts";

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("list every fault of a treebank, and the annotations that a model finds least likely")
    .argument("<files...>", "CoNLL-U files, gzipped or not; - for standard input")
    .option("--model <file>", "also list what this model, a language such as de or a file, finds least likely")
    .addOption(largeOption())
    .option("--suspects <n>", "list at most so many of those (default: 500)", wholeNumber(1))
    .addOption(encodingOption())
    .option("--json", "print { faults, suspects, sentences } as JSON")
    .action(check);
}

async function check(files: string[], { json, ...options }: CheckOptions & { json?: boolean }): Promise<void> {
  const idle = options.model === undefined && (["suspects", "large"] as const).find((name) => options[name]);
  if (idle)
    throw new UsageError("BAD_OPTION", `It is a model that finds suspects, so --${idle} needs --model, such as en.`);
  files.forEach(checkReadable);
  await guardFiles({
    inputs: files,
    alsoRead: typeof options.model === "string" ? filesOfModel(options.model, options.large) : [],
  });
  const { checkTreebank } = await import("../entries/treebank.ts");
  const report = await showingDownloads((controls) => checkTreebank(files, { ...options, ...controls }));
  // A suspect may well be right, so only a fault fails the command.
  if (report.faults.length > 0) markFailed();
  for (const fault of report.faults) fault.message = withFlags(fault.message);
  print(`${json ? JSON.stringify(report, null, 2) : printable(textOf(report, options.model !== undefined))}\n`);
}

const lineOf = ({ file, line, sentence, message }: Finding): string =>
  `${file}:${line}${sentence ? ` (sentence ${sentence})` : ""}: ${message}`;

function textOf({ faults, suspects, sentences }: CheckReport, hasModel: boolean): string {
  const found = [count(faults.length, "fault"), ...(hasModel ? [count(suspects.length, "suspect")] : [])];
  const sections = [
    faults.map(lineOf),
    suspects.length > 0 ? ["Suspects, with the likeliest mistake first:", ...suspects.map(lineOf)] : [],
    [`Found ${found.join(" and ")} in ${count(sentences, "sentence")}.`],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
