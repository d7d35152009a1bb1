import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const SOURCE = new URL("../../src/", import.meta.url);
const LIST = "document/error-codes.ts";
/** The codes of Node, zlib, undici, llhttp and csv-parse, which the source only compares with, and proxy variables. */
const FOREIGN = /^(?:ERR|Z|UND|HPE|CSV)_|_PROXY$/;

const codesIn = (file) => readFileSync(new URL(file, SOURCE), "utf8").match(/(?<=")[A-Z]+(?:_[A-Z\d]+)+(?=")/g) ?? [];

// The type takes any string, since it must stay as wide as it was released, so the compiler cannot check this.
test("the type ErrorCode lists every code in the source and no other, in order", () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith(".ts"));
  const used = files.filter((file) => file.replaceAll("\\", "/") !== LIST).flatMap(codesIn);
  expect(codesIn(LIST)).toEqual([...new Set(used)].filter((code) => !FOREIGN.test(code)).sort());
});
