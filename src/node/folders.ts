// The files in folders, and what they are called in the output.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { explained } from "./file-errors.ts";

/** A path that cannot be looked at counts as a file, so that reading it reports why. */
export const isFolder = (path: string): boolean => path !== "-" && existsSync(path) && statSync(path).isDirectory();

/**
 * The path itself, or all that is below it in the order of the names, but for hidden files and the folders in
 * `passedOver`. Those are real paths, and gain each folder on the way down, since a link may lead back to one.
 */
export function* filesIn(path: string, passedOver: readonly string[] = []): Iterable<string> {
  if (!isFolder(path)) return yield path;
  try {
    const real = realpathSync(path);
    if (passedOver.includes(real)) return;
    const names = readdirSync(path).filter((name) => !name.startsWith("."));
    for (const name of names.sort()) yield* filesIn(join(path, name), [...passedOver, real]);
  } catch (error) {
    throw explained(error, "read", path);
  }
}

const isInside = (path: string, folder: string): boolean => relative(folder, path).split(sep)[0] !== "..";

/** Whether `filesIn(folder)` would come to the folder `inner`, which exists. */
export function isReachedFrom(folder: string, inner: string): boolean {
  const steps = relative(realpathSync(folder), realpathSync(inner)).split(sep);
  // Both a hidden folder and the way upwards begin with a dot.
  return !steps.some((step) => step.startsWith("."));
}

/** The nearest folder, from `lowest` upwards, that holds all the given files and folders. */
export function folderHolding(paths: readonly string[], lowest?: string): string {
  const folders = paths.map((path) => resolve(isFolder(path) ? path : dirname(path)));
  let root = lowest ?? folders[0] ?? resolve();
  while (root !== dirname(root) && !folders.every((folder) => isInside(folder, root))) root = dirname(root);
  return root;
}

/** The way from a folder to a file, written alike on every system. */
export const nameWithin = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, "/");
