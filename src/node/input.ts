// Several input files as one stream of sentences and documents.
import { fstatSync, statSync } from "node:fs";
import { basename } from "node:path";
import { UsageError } from "../document/errors.ts";
import type { ErrorPolicy } from "../document/passed-over.ts";
import type { Sentence, SourceLine } from "../document/sentence.ts";
import { isSentence, type TextDocument } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import type { InputFormat } from "../formats/input.ts";
import { joinFiles } from "../formats/join.ts";
import type { JsonlOptions } from "../formats/jsonl.ts";
import { checkReadable, type readInput } from "./read-files.ts";

export { INPUT_FORMATS } from "../formats/input.ts";

export interface FileInputOptions extends JsonlOptions {
  from?: InputFormat;
  encoding?: string;
  onError?: ErrorPolicy;
}

export type Warn = (message: string) => void;

/** What `read` finds in all the files in a row. A file that cannot be opened is reported at once. */
export function readJoined<Item extends Sentence | TextDocument>(
  paths: readonly string[],
  { from: format, encoding, onError, textField, idField }: FileInputOptions,
  read: (...input: Parameters<typeof readInput>) => AsyncIterable<Item>,
  warn: Warn,
): AsyncIterable<Item> {
  if (paths.indexOf("-") !== paths.lastIndexOf("-")) {
    throw new UsageError("STDIN_TWICE", "Standard input can be read only once. Give - only once.");
  }
  paths.forEach(checkReadable);
  const onBadBytes =
    onError === "keep" ? ({ message }: Error) => warn(`${message} All such bytes are read as U+FFFD.`) : undefined;
  const warnOnce = createWarnOnce(warn);
  async function* itemsOf(path: string): AsyncIterable<Item> {
    const isStored = (path === "-" ? fstatSync(0) : statSync(path)).isFile();
    for await (const item of read(path, { format, encoding, onError, onBadBytes, textField, idField })) {
      if (isSentence(item)) yield item;
      else if (typeof item.text !== "string")
        yield { ...item, isStored, id: paths.length > 1 ? basename(path) : undefined };
      else {
        const { file, line } = (item as { source?: SourceLine }).source ?? {};
        if (firstWordIn(item.text) < 0)
          warnOnce(`${file}:${line}`, "the text has no word. Such documents give no output.");
        if (idField !== undefined && item.id === undefined)
          warnOnce(`${file}:${line}`, `there is no id under "${idField}".`);
        yield item;
      }
    }
  }
  return joinFiles(paths.map(itemsOf), warn);
}

function createWarnOnce(warn: Warn): (place: string, problem: string) => void {
  const given = new Set<string>();
  return (place, problem) => {
    if (!given.has(problem)) warn(`${place}: ${problem}`);
    given.add(problem);
  };
}
