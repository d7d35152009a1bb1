// The `rootward` command as a function.
import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { RootwardError, UsageError } from "../document/errors.ts";
import { explained } from "../node/file-errors.ts";
import { type StandardStreams, standardStreams, withStandardStreams } from "../node/standard-streams.ts";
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
import { beginRun, endRun, hasFailed, markFailed, print, say } from "./terminal.ts";
import { addTrainCommand } from "./train.ts";

const FAILURE = 1;
const WRONG_USAGE = 2;

function createProgram(): Command {
  // A command inherits only the settings that the program has when the command is added.
  const program = new Command("rootward")
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError("Add --help to see the usage.")
    .configureOutput({ writeOut: print, writeErr: (text) => standardStreams().stderr.write(text) })
    .hook("preAction", (_program, command) => beginRun(command))
    .hook("postAction", endRun)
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

/** Prints an error, such as one of standard output, and returns the exit status. Only a bug gets a stack trace. */
export function statusAfter(cause: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (cause instanceof CommanderError) return cause.exitCode === 0 ? 0 : WRONG_USAGE;
  const isOfStdout = cause instanceof Error && (cause as NodeJS.ErrnoException).syscall === "write";
  const error = isOfStdout ? explained(cause, "write", "standard output") : cause;
  // A reader such as `head` closes the pipe once it has seen enough. That is no failure, but it undoes none either.
  if (isClosedPipe(error)) return hasFailed() ? FAILURE : 0;
  say(error instanceof RootwardError ? error.message : inspect(error));
  return error instanceof UsageError ? WRONG_USAGE : FAILURE;
}

function isClosedPipe(error: unknown): boolean {
  return error instanceof RootwardError && (error.cause as NodeJS.ErrnoException | undefined)?.code === "EPIPE";
}

/** Runs the command with the arguments that follow its name, and gives its exit status. Calls must not overlap. */
export function runProgram(args: readonly string[], streams: StandardStreams = process): Promise<number> {
  return withStandardStreams(streams, async () => {
    try {
      beginRun();
      await createProgram().parseAsync(args, { from: "user" });
      return hasFailed() ? FAILURE : 0;
    } catch (error) {
      const status = statusAfter(error);
      if (status !== 0) markFailed();
      return status;
    }
  });
}
