// Checkpoints of formats 1 and 2 hold the same tensors as those of format 3. But their runs were set up in ways that are
// no longer the default, and a run must go on as it began.
import type { SettingValues } from "../../document/settings.ts";

/** What ends the name of a treebank's part, as in train-a.conllu or batch12.conllu.gz. */
const PART = /(?:[-_.][a-z]|[-_.]?\d+)?(?:\.(?:conll(?:up?|x)?|jsonl|vrt))?(?:\.gz)?$/i;

/** Format 2 took each file for a treebank, but joined a treebank's parts, and more than five files in one folder. */
function treebanksOf(paths: readonly string[]): number[] {
  const folderOf = (path: string): string => path.replace(/[^/\\]*$/, "");
  const names = [...new Set(paths.map((path) => path.replace(PART, "")))];
  const isCrowded = (folder: string): boolean => names.filter((name) => folderOf(name) === folder).length > 5;
  const stems = paths.map((path) => (isCrowded(folderOf(path)) ? folderOf(path) : path.replace(PART, "")));
  return stems.map((stem) => [...new Set(stems)].indexOf(stem));
}

/** `saved` has the checkpoint's settings by dotted key, and `paths` the files of `train`. */
export function pinnedByOld(
  saved: ReadonlyMap<string, unknown>,
  tensors: ReadonlyMap<string, unknown>,
  paths: readonly string[],
): { set: SettingValues; treebanks: number[] } {
  const isBiaffine = saved.get("family") === "biaffine";
  // A run also pooled its files if one had too few trees, and then its network has no vectors for treebanks.
  const isPooled = saved.get("treebanks.pooled") !== false || (isBiaffine && !tensors.has("value/treebanks"));
  return {
    set: {
      ...(isBiaffine && !saved.has("rules") && { rules: false }),
      ...(isBiaffine && { "lemmatizer.maxRules": saved.get("lemmatizer.maxRules") }),
      ...(isBiaffine && !saved.has("recognizer.weight") && { "recognizer.weight": 0 }),
      ...(!saved.get("silver.maxWords") && { "silver.maxWords": null }),
    },
    treebanks: isPooled ? paths.map(() => 0) : treebanksOf(paths),
  };
}
