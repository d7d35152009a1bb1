// Sees that no command loses an input to its output, or takes an earlier output for an input.
import { type BigIntStats, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../document/errors.ts";
import { earlierOutputs, listAsOutput, noticeOfOutputs } from "../node/earlier-outputs.ts";
import { filesIn, isFolder, isReachedFrom } from "../node/folders.ts";
import { type FileInputOptions, type Inputs, listFiles } from "../node/input.ts";
import { statOfStream } from "../node/standard-streams.ts";
import { checkWritable } from "../node/write-files.ts";
import { onSuccess, warn } from "./terminal.ts";

export interface FileUse extends Pick<FileInputOptions, "from"> {
  /** The files and folders that the command works on. "-" is standard input. */
  inputs: readonly string[];
  /** What else it reads, such as a model or a list. */
  alsoRead?: readonly (string | undefined)[];
  /** The default, "-", is standard output. */
  output?: string;
  /** Whether the output will hold all that is in this input, which is the same file. */
  givesBack?(input: string): Promise<boolean>;
  /** Whether the command gets anything from this file of a folder. By default it does from each. */
  takes?(file: string): Promise<boolean>;
}

function statOf(path: string, stream: "stdin" | "stdout"): BigIntStats | undefined {
  if (path === "-") return statOfStream(stream);
  return existsSync(path) ? statSync(path, { bigint: true }) : undefined;
}

const isSame = (a?: BigIntStats, b?: BigIntStats): boolean =>
  a?.isFile() === true && a.dev === b?.dev && a.ino === b.ino;

/** Refuses an output that would cost an input, or cannot be written. Gives the inputs, without any output. */
export async function guardFiles(use: FileUse): Promise<Inputs> {
  const { inputs, alsoRead = [], output = "-", givesBack } = use;
  const listed = listFiles(inputs, use);
  const { paths, found } = listed;
  const target = statOf(output, "stdout");
  const isTarget = (path: string): boolean => isSame(target, statOf(path, "stdin"));
  const isRedirected = isSame(target, statOfStream("stdout"));
  const named = inputs.filter((path) => !isFolder(path));

  const unnamed = [...found].filter((file) => !named.includes(file));
  const earlier = await earlierOutputs(unnamed, paths, use.takes);
  // The shell makes the file of a redirection before the command starts, so an empty one is new.
  const own = unnamed.filter((file) => isTarget(file) && (target?.size === 0n || earlier.includes(file)));

  const besides = alsoRead.flatMap((path) => (path === undefined ? [] : [...filesIn(path)]));
  const inFolders = unnamed.filter((file) => !own.includes(file));
  for (const path of [...besides, ...inFolders, ...named].filter(isTarget)) {
    const isKept = !isRedirected && named.includes(path) && !besides.includes(path) && (await givesBack?.(path));
    if (!isKept) throw new UsageError("OUTPUT_CLASH", clash(path, output, isRedirected, target?.size === 0n));
  }

  if (output !== "-") checkWritable(output);
  const isNewInFolder =
    output !== "-" && !target && inputs.some((path) => isFolder(path) && isReachedFrom(path, dirname(output)));
  for (const file of isNewInFolder ? [output] : own) onSuccess(() => listAsOutput(file));
  const passedOver = earlier.filter((file) => !own.includes(file));
  if (passedOver.length > 0) warn(noticeOfOutputs(passedOver));
  const outputs = new Set([...earlier, ...own]);
  return { ...listed, paths: paths.filter((path) => !outputs.has(path)) };
}

function clash(input: string, output: string, isRedirected: boolean, isEmpty: boolean): string {
  const name = input === "-" ? (output === "-" ? "on standard input" : output) : input;
  if (!isRedirected)
    return `The output would replace the input ${name}, and could not give it back. Give the output another name.`;
  const harm = isEmpty ? "which the shell has emptied" : "which would be damaged";
  return `Standard output goes to the input ${name}, ${harm}. Redirect it to another file.`;
}
