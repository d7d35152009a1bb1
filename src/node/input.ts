// Several input files and folders as one stream of sentences and documents.
import { statSync } from "node:fs";
import { RootwardError, UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import type { ErrorPolicy } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import { isSentence, type TextDocument } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import type { InputFormat } from "../formats/input.ts";
import { joinFiles } from "../formats/join.ts";
import type { JsonlOptions } from "../formats/jsonl.ts";
import { filesIn, folderHolding, isFolder, nameWithin } from "./folders.ts";
import { checkReadable, type readInput } from "./read-files.ts";
import { statOfStream } from "./standard-streams.ts";
import { isSameFile } from "./write-files.ts";

export { INPUT_FORMATS } from "../formats/input.ts";

export interface FileInputOptions extends JsonlOptions {
  from?: InputFormat;
  encoding?: string;
  onError?: ErrorPolicy;
  /** The file that the run writes, which is never taken from a folder as input. */
  output?: string;
}

export type Warn = (message: string) => void;

/** What people keep beside their texts: code, styles, settings, pictures, sound, fonts and archives. */
const OTHER_ENDING =
  /\.(?:[cm]?[jt]sx?|py|sh|css|map|json|ya?ml|toml|lock|svg|png|jpe?g|gif|webp|ico|mp[34]|wav|woff2?|ttf|zip)$/i;

/** The paths with each folder replaced by its files. `found` are those that the caller did not name. */
function listFiles(given: readonly string[], { from, output }: FileInputOptions, warn: Warn) {
  const [found, others] = [new Set<string>(), [] as string[]];
  const paths = given.flatMap((path) => {
    if (!isFolder(path)) return path;
    // An earlier run may have left its output among the inputs.
    const files = [...filesIn(path)].filter((file) => output === undefined || !isSameFile(file, output));
    if (files.length === 0) throw new UsageError("NO_INPUT", `There is no file in the folder ${path}.`);
    for (const file of files) {
      if (from !== "jsonl" && OTHER_ENDING.test(file)) others.push(file);
      else found.add(file);
    }
    return files.filter((file) => found.has(file));
  });
  if (others.length > 0) {
    const problem = `Passed over ${count(others.length, "file")} whose ending is not that of a text, such as ${others[0]}.`;
    warn(`${problem} To read such a file, name it.`);
  }
  return { paths, found };
}

/** A document that is a whole file has the file's name as its id, and one of several has it among its metadata. */
export function fromFile(document: TextDocument, name: string | undefined): TextDocument {
  if (name === undefined) return document;
  if (typeof document.text !== "string") return { ...document, id: name };
  return { ...document, meta: { ...document.meta, source_file: document.meta?.source_file ?? name } };
}

const isOtherKindOfFile = (error: unknown): error is RootwardError =>
  error instanceof RootwardError && ["NOT_TEXT", "UNKNOWN_FORMAT"].includes(error.code);

/**
 * What `read` finds in all the files and folders in a row. A file that cannot be opened is reported at once. One in a
 * folder that is of a kind that `read` does not take is passed over, with a warning.
 */
export function readJoined<Item extends Sentence | TextDocument>(
  given: readonly string[],
  options: FileInputOptions,
  read: (...input: Parameters<typeof readInput>) => AsyncIterable<Item>,
  warn: Warn,
): AsyncIterable<Item> {
  const { from: format, encoding, onError, textField, idField } = options;
  const { paths, found } = listFiles(given, options, warn);
  if (paths.indexOf("-") !== paths.lastIndexOf("-")) {
    throw new UsageError("STDIN_TWICE", "Standard input can be read only once. Give - only once.");
  }
  paths.forEach(checkReadable);
  const onBadBytes =
    onError === "keep" ? ({ message }: Error) => warn(`${message} All such bytes are read as U+FFFD.`) : undefined;
  const root = folderHolding(given.filter((path) => path !== "-"));
  const warnOnce = createWarnOnce(warn);
  async function* itemsOf(path: string): AsyncIterable<Item> {
    const isStored = (path === "-" ? statOfStream("stdin") : statSync(path))?.isFile() === true;
    const name = path !== "-" && (isStored || paths.length > 1) ? nameWithin(root, path) : undefined;
    for await (const item of read(path, { format, encoding, onError, onBadBytes, textField, idField })) {
      if (isSentence(item)) yield item;
      else if (typeof item.text !== "string") yield { ...item, ...fromFile(item, name), isStored };
      else {
        const { file, line } = item.source ?? {};
        if (firstWordIn(item.text) < 0)
          warnOnce(`${file}:${line}`, "the text has no word. Such documents give no output.");
        if (idField !== undefined && item.id === undefined)
          warnOnce(`${file}:${line}`, `there is no id under "${idField}".`);
        yield { ...item, ...fromFile(item, name) };
      }
    }
  }
  async function* itemsIfAnyOf(path: string): AsyncIterable<Item> {
    try {
      yield* itemsOf(path);
    } catch (error) {
      if (!isOtherKindOfFile(error)) throw error;
      warn(`Passed over a file. ${error.message}`);
    }
  }
  return joinFiles(
    paths.map((path) => (found.has(path) ? itemsIfAnyOf(path) : itemsOf(path))),
    warn,
  );
}

function createWarnOnce(warn: Warn): (place: string, problem: string) => void {
  const given = new Set<string>();
  return (place, problem) => {
    if (!given.has(problem)) warn(`${place}: ${problem}`);
    given.add(problem);
  };
}
