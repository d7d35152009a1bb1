#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { RootwardError, UsageError } from "../document/errors.ts";
import { explained } from "../node/file-errors.ts";
import { addCheckCommand } from "./check.ts";
import { addConvertCommand } from "./convert.ts";
import { addCorpusCommand } from "./corpus.ts";
import { addEvaluateCommand } from "./evaluate.ts";
import { addInfoCommand } from "./info.ts";
import { addModelsCommand } from "./models.ts";
import { addParseCommand } from "./parse.ts";
import { addSearchCommand } from "./search.ts";
import { addSelectCommand } from "./select.ts";
import { addServeCommand } from "./serve.ts";
import { addTrainCommand } from "./train.ts";

const FAILURE = 1;
const WRONG_USAGE = 2;

function createProgram(): Command {
  // Commands inherit these settings, so they come first.
  const program = new Command("rootward")
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();
  addParseCommand(program);
  addSearchCommand(program);
  addTrainCommand(program);
  addEvaluateCommand(program);
  addCheckCommand(program);
  addSelectCommand(program);
  addConvertCommand(program);
  addModelsCommand(program);
  addInfoCommand(program);
  addServeCommand(program);
  addCorpusCommand(program);
  return program;
}

/** Prints an error and returns the exit status. Only a bug gets a stack trace. */
function report(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
  if (isClosedPipe(error)) return 0;
  console.error(error instanceof RootwardError ? error.message : error);
  return error instanceof UsageError ? WRONG_USAGE : FAILURE;
}

/** A reader such as `head` closes the pipe once it has seen enough. */
function isClosedPipe(error: unknown): boolean {
  return error instanceof RootwardError && (error.cause as NodeJS.ErrnoException | undefined)?.code === "EPIPE";
}

process.stdout.on("error", (error) => process.exit(report(explained(error, "write", "standard output"))));
// Work goes on when nobody is reading the progress reports.
process.stderr.on("error", () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
