// Which files a corpus has, and what their outputs are called.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { UsageError } from "../document/errors.ts";
import { explained } from "../node/file-errors.ts";
import { isSameFile } from "../node/files.ts";
import type { Inventory } from "./store.ts";

const INPUT_ENDING = /(?:\.(?:txt|text|conllu|conllx|conll|jsonl|horizontal|vertical))?(?:\.gz)?$/i;

/** `above` holds the folders that lead here, since a link may lead back to one. */
function* filesIn(path: string, above: readonly string[]): Iterable<string> {
  let names: string[] | undefined;
  try {
    const stats = statSync(path);
    if (stats.isFile()) return yield path;
    if (stats.isDirectory()) names = above.includes(realpathSync(path)) ? [] : readdirSync(path);
  } catch (error) {
    throw explained(error, "read", path);
  }
  if (!names)
    throw new UsageError("BAD_OPTION", `${path} is a pipe or device, which cannot be cut into shards. Give files.`);
  for (const name of names.sort().filter((own) => !own.startsWith("."))) {
    // A broken link is listed, to fail alone when its turn comes.
    if (existsSync(join(path, name))) yield* filesIn(join(path, name), [...above, realpathSync(path)]);
    else yield join(path, name);
  }
}

const isInside = (path: string, folder: string): boolean => relative(folder, path).split(sep)[0] !== "..";

/** The output tree mirrors the inputs from `earlierRoot`, or else from the nearest folder that holds them all. */
export function listInputs(paths: readonly string[], out: string, gzip: boolean, earlierRoot?: string): Inventory {
  const given = paths.map((path) => resolve(path));
  const inputs = [...new Set(given.flatMap((path) => [...filesIn(path, existsSync(out) ? [realpathSync(out)] : [])]))];
  if (inputs.length === 0) throw new UsageError("NO_INPUT", `There is no file in ${paths.join(", ")}, outside --out.`);
  const folders = given.map((path) => (statSync(path).isDirectory() ? path : dirname(path)));
  let root = earlierRoot ?? folders[0];
  while (root !== dirname(root) && !folders.every((folder) => isInside(folder, root))) root = dirname(root);
  if (earlierRoot !== undefined && root !== earlierRoot) {
    throw new UsageError(
      "OUTPUT_CLASH",
      `${out} mirrors ${earlierRoot}, and these inputs are not all in there. Give --out a new folder.`,
    );
  }

  const inputOf = new Map<string, string>();
  const files = inputs.map((input) => {
    const output = relative(root, input).replace(INPUT_ENDING, gzip ? ".conllu.gz" : ".conllu");
    const rival = inputOf.get(output);
    if (rival) throw new UsageError("OUTPUT_CLASH", `${rival} and ${input} would both become ${output}. Rename one.`);
    if (isSameFile(input, join(out, output))) {
      throw new UsageError("OUTPUT_CLASH", `${input} would be its own output. Give --out another folder.`);
    }
    inputOf.set(output, input);
    return { input, output, bytes: existsSync(input) ? statSync(input).size : 0 };
  });
  return { root, files };
}
