// Which files a corpus has, and what their outputs are called.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { UsageError } from "../document/errors.ts";
import { earlierOutputs, noticeOfOutputs } from "../node/earlier-outputs.ts";
import { filesIn, folderHolding } from "../node/folders.ts";
import { isStored, type Warn } from "../node/input.ts";
import { checkReadable } from "../node/read-files.ts";
import { isSameFile } from "../node/write-files.ts";
import type { Inventory } from "./store.ts";

const INPUT_ENDING = /(?:\.(?:txt|text|conllu|conllx|conll|jsonl|horizontal|vertical))?(?:\.gz)?$/i;

function checkCuttable(path: string): void {
  if (!existsSync(path) || statSync(path).isFile()) return;
  throw new UsageError("BAD_OPTION", `${path} is a pipe or device, which cannot be cut into shards. Give files.`);
}

/** The output tree mirrors the inputs from `earlierRoot`, or else from the nearest folder that holds them all. */
export async function listInputs(
  paths: readonly string[],
  out: string,
  gzip: boolean,
  notify: Warn,
  earlierRoot?: string,
): Promise<Inventory> {
  const given = paths.map((path) => resolve(path));
  // A broken link inside a folder is listed, to fail alone when its turn comes.
  for (const path of given) if (!existsSync(path)) checkReadable(path);
  const all = [...new Set(given.flatMap((path) => [...filesIn(path, existsSync(out) ? [realpathSync(out)] : [])]))];
  all.forEach(checkCuttable);
  const named = new Set(given);
  const found = all.filter((path) => !named.has(path) && isStored(path));
  const outputs = new Set(await earlierOutputs(found, all));
  if (outputs.size > 0) notify(noticeOfOutputs([...outputs]));
  const inputs = all.filter((path) => !outputs.has(path));
  if (inputs.length === 0)
    throw new UsageError("NO_INPUT", `There is no file in ${paths.join(", ")}, outside \`out\`.`);
  const root = folderHolding(given, earlierRoot);
  if (earlierRoot !== undefined && root !== earlierRoot) {
    throw new UsageError(
      "OUTPUT_CLASH",
      `${out} mirrors ${earlierRoot}, and these inputs are not all in there. Give \`out\` a new folder.`,
    );
  }

  const inputOf = new Map<string, string>();
  const files = inputs.map((input) => {
    const output = relative(root, input).replace(INPUT_ENDING, gzip ? ".conllu.gz" : ".conllu");
    const rival = inputOf.get(output);
    if (rival) throw new UsageError("OUTPUT_CLASH", `${rival} and ${input} would both become ${output}. Rename one.`);
    if (isSameFile(input, join(out, output))) {
      throw new UsageError("OUTPUT_CLASH", `${input} would be its own output. Give \`out\` another folder.`);
    }
    inputOf.set(output, input);
    return { input, output, bytes: existsSync(input) ? statSync(input).size : 0 };
  });
  return { root, files };
}
