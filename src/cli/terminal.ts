// What the running command prints, and how it ends.
import type { Command } from "commander";
import { printable } from "../document/errors.ts";
import { standardStreams } from "../node/standard-streams.ts";

let flagOfOption = new Map<string, string>();
let isFailed = false;
let lastSteps: (() => void)[] = [];

/** Starts afresh for a command. Those under `corpus` report on each other's work, so they share their flags. */
export function beginRun(command?: Command): void {
  const commands = command?.parent?.parent ? command.parent.commands : command ? [command] : [];
  const options = commands.flatMap(({ options }) => options);
  flagOfOption = new Map(options.map((option) => [option.attributeName(), `--${option.name()}`]));
  isFailed = false;
  lastSteps = [];
}

/** Puts off a step until the command has done its work, so that a refused or failed run leaves no trace. */
export function onSuccess(step: () => void): void {
  lastSteps.push(step);
}

export function endRun(): void {
  for (const step of lastSteps) step();
}

/** Makes the exit status 1, even if a reader closes the pipe before the report is out. */
export function markFailed(): void {
  isFailed = true;
}

export const hasFailed = (): boolean => isFailed;

/** The library names an option as `textField`, in backticks. The command shows it as its own flag, --text-field. */
export const withFlags = (message: string): string =>
  message.replace(/`(\w+)`/g, (written, option: string) => flagOfOption.get(option) ?? written);

/** Writes a result to standard output. */
export function print(text: string): void {
  standardStreams().stdout.write(text);
}

/** Writes a line to standard error. */
export function say(message: string): void {
  standardStreams().stderr.write(`${printable(withFlags(message))}\n`);
}

export function warn(message: string): void {
  say(`Warning: ${message}`);
}
