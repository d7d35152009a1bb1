import { type Command, InvalidArgumentError } from "commander";
import { printable, RootwardError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import type { evaluateSystems } from "../entries/evaluate.ts";
import { checkReadable, displayName, readSentences } from "../node/read-files.ts";
import { writeFileAtomically } from "../node/write-files.ts";
import { guardFiles } from "./guard.ts";
import { encodingOption } from "./options.ts";
import { print } from "./terminal.ts";

type NamedSentences = Parameters<typeof evaluateSystems>[0];

interface EvaluateFlags {
  punct: boolean;
  json?: boolean;
  report?: string;
  encoding?: string;
}

export function addEvaluateCommand(program: Command): void {
  program
    .command("evaluate")
    .description("score parses against gold trees with the CoNLL 2018 metrics, and compare systems")
    .argument("<gold>", "the right trees, gzipped or not")
    .argument("<system...>", "parses of the same text; - for standard input")
    .option("--no-punct", "leave out words made only of punctuation, as in CoNLL 2006")
    .option("--json", "print every figure as JSON instead of the tables")
    .option("--report <file.html>", "also write a page with the error analysis", pageName)
    .addOption(encodingOption())
    .action(runEvaluate);
}

/** Without this check, `--report` with its name forgotten would overwrite the treebank that follows it. */
function pageName(path: string): string {
  if (/\.html?$/i.test(path)) return path;
  throw new InvalidArgumentError("The report is a web page. Give a name that ends in .html.");
}

async function runEvaluate(goldPath: string, systemPaths: string[], flags: EvaluateFlags): Promise<void> {
  const paths = [goldPath, ...systemPaths];
  paths.forEach(checkReadable);
  for (const output of flags.report ? [flags.report, "-"] : ["-"]) await guardFiles({ inputs: paths, output });

  const gold = await readAll(goldPath, flags);
  const systems: NamedSentences[] = [];
  for (const path of systemPaths) systems.push(await readAll(path, flags));
  const { evaluateSystems } = await import("../entries/evaluate.ts");
  const report = evaluateSystems(gold, systems, { punctuation: flags.punct });

  // The page comes first, because a reader that closes standard output ends the run.
  const { formatReport, renderReport } = await import("../entries/render.ts");
  if (flags.report) await writeFileAtomically(flags.report, [renderReport(report)]);
  print(flags.json ? `${JSON.stringify(report, null, 2)}\n` : printable(formatReport(report)));
}

async function readAll(path: string, { encoding }: EvaluateFlags): Promise<NamedSentences> {
  const file = displayName(path);
  const sentences: Sentence[] = [];
  for await (const sentence of readSentences(path, { encoding })) sentences.push(sentence);
  if (sentences.length === 0) {
    throw new RootwardError("EVALUATE_EMPTY_FILE", `${file} has no sentences, so there is nothing to score.`);
  }
  return { file, sentences };
}
