// Several input files and folders as one stream of sentences and documents.
import { existsSync, statSync } from "node:fs";
import { RootwardError, UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import type { ErrorPolicy } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import { isLayout, isSentence, type TextDocument } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import { decodeInput, formatOf, INPUT_FORMATS, type InputFormat, type InputOptions } from "../formats/input.ts";
import { joinFiles } from "../formats/join.ts";
import type { JsonlOptions } from "../formats/jsonl.ts";
import { formatNamedBy } from "../io/endings.ts";
import { filesIn, folderHolding, isFolder, nameWithin } from "./folders.ts";
import { checkReadable, type TextOptions } from "./read-files.ts";
import { statOfStream } from "./standard-streams.ts";

export { INPUT_FORMATS };

export interface FileInputOptions extends JsonlOptions {
  from?: InputFormat;
  encoding?: string;
  onError?: ErrorPolicy;
}

/** The files that a command reads. */
export interface Inputs {
  /** The given paths, with each folder replaced by its files. */
  paths: string[];
  /** Those of the paths that came from a folder. */
  found: ReadonlySet<string>;
  /** The files of the folders whose ending is not that of a text. */
  others: string[];
  /** Documents are named by their way from this folder. */
  root: string;
  /** Is shown the first text of standard input and of any other pipe, and may refuse it. */
  onPipeStart?(path: string, start: string): Promise<void>;
}

export type Warn = (message: string) => void;

/** What people keep beside their texts: code, styles, settings, pictures, sound, fonts and archives. */
const OTHER_ENDING =
  /\.(?:[cm]?[jt]sx?|py|sh|css|map|json|ya?ml|toml|lock|svg|png|jpe?g|gif|webp|ico|mp[34]|wav|woff2?|ttf|zip)$/i;

/** A file that cannot be opened is reported here, before any work. */
export function listFiles(given: readonly string[], { from }: FileInputOptions = {}): Inputs {
  const [found, others] = [new Set<string>(), [] as string[]];
  const paths = given.flatMap((path) => {
    if (!isFolder(path)) return path;
    const files = [...filesIn(path)];
    if (files.length === 0) throw new UsageError("NO_INPUT", `There is no file in the folder ${path}.`);
    for (const file of files) {
      if (from !== "jsonl" && OTHER_ENDING.test(file)) others.push(file);
      else found.add(file);
    }
    return files.filter((file) => found.has(file));
  });
  if (paths.indexOf("-") !== paths.lastIndexOf("-"))
    throw new UsageError("STDIN_TWICE", "Standard input can be read only once. Give - only once.");
  paths.forEach(checkReadable);
  return { paths, found, others, root: folderHolding(given.filter((path) => path !== "-")) };
}

/** Whether a path is a regular file, which unlike a pipe can be read twice. */
export const isStored = (path: string): boolean => path !== "-" && existsSync(path) && statSync(path).isFile();

/** What an input holds: plain text, text in rows, HTML or XML, other markup, given words, or a treebank's trees. */
export type Content = "plain" | "rows" | "elements" | "markup" | "words" | "trees";

/** What the input with this start and name holds. An empty one gives nothing. */
export async function contentOf(start: string, file: string, { from }: FileInputOptions): Promise<Content | undefined> {
  if (firstWordIn(start) < 0) return undefined;
  const format = formatOf(start, { file, format: from });
  if (isLayout(format)) return "plain";
  if (format === "html" || format === "xml") return "elements";
  if (format === "markdown" || format === "subtitles") return "markup";
  if (format === "csv" || format === "tsv") return "rows";
  if (format === "conllu") return "trees";
  for await (const item of decodeInput(start, { format, onError: "keep" })) {
    if (!isSentence(item) || (format === "jsonl" && item.error !== undefined)) return "rows";
    return item.error === undefined && item.words.some(({ head }) => head !== null) ? "trees" : "words";
  }
  return undefined;
}

/** A document that is a whole file has the file's name as its id, and one of several has it among its metadata. */
export function fromFile(document: TextDocument, name: string | undefined): TextDocument {
  if (name === undefined) return document;
  if (typeof document.text !== "string") return { ...document, id: name };
  return { ...document, meta: { ...document.meta, source_file: document.meta?.source_file ?? name } };
}

/** A file that is named as text but is none, such as UTF-16 without its mark, is a fault and no other kind of file. */
function isOtherKindOfFile(error: unknown, path: string): error is RootwardError {
  if (!(error instanceof RootwardError)) return false;
  const isNamedAsText = formatNamedBy(path, [...INPUT_FORMATS, "txt"]) !== undefined;
  return error.code === "UNKNOWN_FORMAT" || (error.code === "NOT_TEXT" && !isNamedAsText);
}

/** Reads one input. `name` is what a document of the file is called, and `isStored` says that it is no pipe. */
export type InputReader<Item> = (
  path: string,
  options: InputOptions & TextOptions,
  origin: { name: string | undefined; isStored: boolean },
) => AsyncIterable<Item>;

/** What `read` finds in each file. One from a folder that is of a kind that `read` does not take is passed over. */
export function readEach<Item>(
  { paths, found, others, root, onPipeStart }: Inputs,
  options: FileInputOptions,
  read: InputReader<Item>,
  warn: Warn,
): AsyncIterable<Item>[] {
  const { from: format, encoding, onError, textField, idField } = options;
  if (others.length > 0) {
    const problem = `Passed over ${count(others.length, "file")} whose ending is not that of a text, such as ${others[0]}.`;
    warn(`${problem} To read such a file, name it.`);
  }
  const onBadBytes =
    onError === "keep" ? ({ message }: Error) => warn(`${message} All such bytes are read as U+FFFD.`) : undefined;
  return paths.map(async function* (path) {
    const isFile = isStored(path) || (path === "-" && statOfStream("stdin")?.isFile() === true);
    const onStart = onPipeStart && !isStored(path) ? (start: string) => onPipeStart(path, start) : undefined;
    const name = path !== "-" && (isFile || paths.length > 1) ? nameWithin(root, path) : undefined;
    try {
      yield* read(
        path,
        { format, encoding, onError, onBadBytes, onStart, textField, idField },
        { name, isStored: isFile },
      );
    } catch (error) {
      if (!found.has(path) || !isOtherKindOfFile(error, path)) throw error;
      warn(`Passed over a file. ${error.message}`);
    }
  });
}

/** The sentences and documents of all the files and folders in a row. */
export function readJoined<Item extends Sentence | TextDocument>(
  inputs: Inputs,
  options: FileInputOptions,
  read: InputReader<Item>,
  warn: Warn,
): AsyncIterable<Item> {
  const warned = new Set<string>();
  function warnOnce(place: string, problem: string): void {
    if (!warned.has(problem)) warn(`${place}: ${problem}`);
    warned.add(problem);
  }
  const withOrigin: InputReader<Item> = async function* (path, own, origin) {
    for await (const item of read(path, own, origin)) {
      if (isSentence(item)) yield item;
      else {
        const place = `${item.source?.file}:${item.source?.line}`;
        if (typeof item.text === "string" && firstWordIn(item.text) < 0)
          warnOnce(place, "the text has no word. Such documents give no output.");
        if (typeof item.text === "string" && own.idField !== undefined && item.id === undefined)
          warnOnce(place, `there is no id under "${own.idField}".`);
        yield { ...item, ...fromFile(item, origin.name), isStored: origin.isStored };
      }
    }
  };
  return joinFiles(readEach(inputs, options, withOrigin, warn), warn);
}
