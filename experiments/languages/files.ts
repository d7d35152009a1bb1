// The files that the recipes read.
import { existsSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parseConllu, type Sentence } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";

export const readZipped = (path: string): string => gunzipSync(readFileSync(path)).toString();

export const treesIn = (path: string): Sentence[] =>
  parseConllu(path.endsWith(".gz") ? readZipped(path) : readFileSync(path, "utf8"));

export const ifThere = (path: string): string[] => (existsSync(path) ? [path] : []);

/** The model-written data of each kind has a folder here, with a file for some of the languages. */
export const modelWritten = (kind: string, file: string): string[] =>
  ifThere(packagePath("experiments", "languages", kind, file));
