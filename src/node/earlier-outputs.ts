// Tells the outputs of earlier runs from the other files of an input folder, so that no text is counted twice.
import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { count } from "../document/messages.ts";
import { isBadData } from "../document/passed-over.ts";
import { formatNamedBy } from "../io/endings.ts";
import { explained } from "./file-errors.ts";
import { readSentences, startOf } from "./read-files.ts";

/** A run that writes into a folder that it reads lists the output in this hidden file beside it. */
const listBeside = (file: string): string => join(dirname(file), ".rootward-outputs");

/** The size is part of the entry, so that other data under the same name is not taken for the output. */
const entryFor = (file: string): string => `${statSync(file).size}\t${basename(file)}`;

function isListed(file: string): boolean {
  const list = listBeside(file);
  return existsSync(list) && readFileSync(list, "utf8").split(/\r?\n/).includes(entryFor(file));
}

export function listAsOutput(file: string): void {
  try {
    if (!isListed(file)) appendFileSync(listBeside(file), `${entryFor(file)}\n`);
  } catch (error) {
    throw explained(error, "write", listBeside(file));
  }
}

/** Whether each document in a file of trees is named after one of the other files, and the first has its words. */
async function isParseOfOthers(file: string, othersNamed: (name: string) => string[]): Promise<boolean> {
  if (!formatNamedBy(file, ["conllu", "conllup", "jsonl", "vrt"])) return false;
  let isFirst = true;
  try {
    for await (const { document, words } of readSentences(file)) {
      const sources = othersNamed(String(document?.meta.source_file ?? document?.id ?? ""));
      if (sources.length === 0) return false;
      if (!isFirst) continue;
      const starts = await Promise.all(sources.map((source) => startOf(source)));
      const isShared = (start: string): boolean =>
        2 * words.filter(({ form }) => start.includes(form)).length >= words.length;
      if (!starts.some(isShared)) return false;
      isFirst = false;
    }
  } catch (error) {
    // The run itself will say what is wrong with the file.
    if (isBadData(error)) return false;
    throw error;
  }
  return !isFirst;
}

/**
 * Those of the `found` files that were written by a run on their folder, or hold the trees of others of `all`. There are
 * none if they are all that the run could read, which is each file that it `takes`.
 */
export async function earlierOutputs(
  found: Iterable<string>,
  all: readonly string[],
  takes: (file: string) => Promise<boolean> = async () => true,
): Promise<string[]> {
  const pathsOfName = new Map<string, string[]>();
  for (const path of all) {
    const paths = pathsOfName.get(basename(path)) ?? [];
    pathsOfName.set(basename(path), paths);
    paths.push(path);
  }
  const outputs: string[] = [];
  for (const file of found) {
    const othersNamed = (name: string): string[] =>
      (pathsOfName.get(basename(name)) ?? []).filter(
        (path) => path !== file && resolve(path).endsWith(sep + join(name)),
      );
    if (isListed(file) || (await isParseOfOthers(file, othersNamed))) outputs.push(file);
  }
  if (outputs.length === 0) return [];
  for (const path of all) if (!outputs.includes(path) && (await takes(path))) return outputs;
  return [];
}

export const noticeOfOutputs = (outputs: readonly string[]): string =>
  `Passed over ${count(outputs.length, "earlier output")}, such as ${outputs[0]}, so as to count nothing twice. To read such a file, name it.`;
