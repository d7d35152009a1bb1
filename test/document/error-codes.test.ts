import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const SOURCE = new URL("../../", import.meta.url);
const LIST = "src/document/error-codes.ts";
/** The codes of Node, zlib, undici, llhttp and csv-parse, which the source only compares with, and proxy variables. */
const FOREIGN = /^(?:ERR|Z|UND|HPE|CSV)_|_PROXY$/;

const codesIn = (file) => readFileSync(new URL(file, SOURCE), "utf8").match(/(?<=")[A-Z]+(?:_[A-Z\d]+)+(?=")/g) ?? [];

// The compiler refuses a code that the type lacks, but not one that nothing uses any more.
test("the type ErrorCode lists every code in the source and no other, in order", () => {
  const filesIn = (folder) => readdirSync(new URL(folder, SOURCE), { recursive: true }).map((file) => folder + file);
  const files = ["src/", "web/"].flatMap(filesIn).filter((file) => file.endsWith(".ts"));
  const used = files.filter((file) => file.replaceAll("\\", "/") !== LIST).flatMap(codesIn);
  expect(codesIn(LIST)).toEqual([...new Set(used)].filter((code) => !FOREIGN.test(code)).sort());
});
