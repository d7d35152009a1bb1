// Which files a corpus has, and what their outputs are called.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { UsageError } from "../../document/errors.ts";
import { explained } from "../file-errors.ts";
import { isSameFile } from "../files.ts";

export interface CorpusFile {
  input: string;
  output: string;
}

const INPUT_ENDING = /(?:\.(?:txt|text|conllu|conllx|conll|jsonl|horizontal|vertical))?(?:\.gz)?$/i;

function* filesIn(path: string, skipped: Set<string>): Iterable<string> {
  let names: string[] | undefined;
  try {
    const stats = statSync(path);
    if (stats.isFile()) return yield path;
    if (stats.isDirectory()) names = skipped.has(realpathSync(path)) ? [] : readdirSync(path);
  } catch (error) {
    throw explained(error, "read", path);
  }
  if (!names)
    throw new UsageError("BAD_OPTION", `${path} is a pipe or device, which cannot be cut into shards. Give files.`);
  // A link may lead back up the tree.
  skipped.add(realpathSync(path));
  for (const name of names.sort()) if (!name.startsWith(".")) yield* filesIn(join(path, name), skipped);
}

const isInside = (path: string, folder: string): boolean => relative(folder, path).split(sep)[0] !== "..";

/** The output tree mirrors the inputs from the nearest folder that holds them all. Hidden files are left out. */
export function listInputs(paths: readonly string[], out: string, gzip: boolean): CorpusFile[] {
  const given = paths.map((path) => resolve(path));
  const skipped = new Set(statSync(out, { throwIfNoEntry: false }) ? [realpathSync(out)] : []);
  const files = [...new Set(given.flatMap((path) => [...filesIn(path, skipped)]))];
  if (files.length === 0) throw new UsageError("NO_INPUT", `There is no file in ${paths.join(", ")}, outside --out.`);
  const folders = given.map((path) => (statSync(path).isDirectory() ? path : dirname(path)));
  let root = folders[0];
  while (root !== dirname(root) && !folders.every((folder) => isInside(folder, root))) root = dirname(root);

  const inputOf = new Map<string, string>();
  return files.map((input) => {
    const output = relative(root, input).replace(INPUT_ENDING, gzip ? ".conllu.gz" : ".conllu");
    const rival = inputOf.get(output);
    if (rival) throw new UsageError("OUTPUT_CLASH", `${rival} and ${input} would both become ${output}. Rename one.`);
    if (isSameFile(input, join(out, output))) {
      throw new UsageError("OUTPUT_CLASH", `${input} would be its own output. Give --out another folder.`);
    }
    inputOf.set(output, input);
    return { input, output };
  });
}
