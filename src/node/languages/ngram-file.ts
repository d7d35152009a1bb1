// This is all that the judging of languages needs of Node. The playground's build puts web/ngram-file.ts in its place.
import { readFileSync } from "node:fs";
import { packagePath } from "../package.ts";

/** Gives the stored table, and the bytes that its `records` spell in base64. */
export function readNgramFile<Table extends { records: string }>(name: string): { stored: Table; records: Uint8Array } {
  const stored: Table = JSON.parse(readFileSync(packagePath("dist", name), "utf8"));
  return { stored, records: Buffer.from(stored.records, "base64") };
}
