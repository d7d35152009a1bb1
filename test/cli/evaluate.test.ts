import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";

import { rootward } from "./run.ts";

const folder = mkdtempSync(join(tmpdir(), "rootward-evaluate-"));
afterAll(() => rmSync(folder, { recursive: true }));

const conllu = (heads, noun = "café") => {
  const rows = ["The", noun, "closed", "."].map(
    (form, at) => `${at + 1}\t${form}\t_\t_\t_\t_\t${heads[at]}\tdep\t_\t_`,
  );
  return `# sent_id = s1\n${rows.join("\n")}\n\n`;
};
const files = {
  "gold.conllu": conllu([2, 3, 0, 3]),
  "a.conllu.gz": gzipSync(conllu([3, 3, 0, 2])),
  "b.conllu": conllu([2, 3, 0, 2]),
  "latin.conllu": Buffer.from(conllu([2, 3, 0, 3]), "latin1"),
  "cycle.conllu": conllu([2, 1, 0, 3]),
  "other.conllu": conllu([2, 3, 0, 3], "shop"),
  "empty.conllu": "",
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);

/** Runs the command on files of the folder, and takes the folder's path out of what it prints. */
async function evaluate(line, input = "") {
  const args = line.split(" ").map((word) => (word.includes(".") ? join(folder, word) : word));
  const { status, stdout, stderr } = await rootward(["evaluate", ...args], input);
  return { status, stdout: stdout.replaceAll(folder + sep, ""), stderr: stderr.replaceAll(folder + sep, "") };
}

test("one system gets precision, recall and counts", async () => {
  const { stdout, stderr, status } = await evaluate("gold.conllu -", files["b.conllu"]);
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^LAS +75\.00 +75\.00 +75\.00 +75\.00 +3 +4 +4$/m);
});

test("several systems stand side by side", async () => {
  const { stdout } = await evaluate("gold.conllu a.conllu.gz b.conllu");
  expect(stdout).toContain("A: a.conllu.gz\nB: b.conllu\n");
  expect(stdout).toMatch(/^LAS +4 +50\.00 +75\.00$/m);
  expect(stdout).toMatch(/^B − A +UAS +\+25\.00/m);
});

test("--json, --no-punct and --report work together", async () => {
  const report = JSON.parse(
    (await evaluate("gold.conllu a.conllu.gz b.conllu --json --no-punct --report out.html")).stdout,
  );
  expect(report.systems[1]).toMatchObject({ file: "b.conllu", metrics: { LAS: { f1: 100, gold: 3 } } });
  expect(report.comparisons[0].metrics.LAS.difference).toBeCloseTo(100 / 3);
  expect(readFileSync(join(folder, "out.html"), "utf8")).toContain("3 words, punctuation left out");
});

test("--encoding reads legacy files", async () => {
  expect((await evaluate("latin.conllu latin.conllu")).status).toBe(1);
  expect((await evaluate("latin.conllu latin.conllu --encoding windows-1252")).stdout).toMatch(/^LAS +100\.00/m);
});

test.each([
  ["gold.conllu b.conllu cycle.conllu --report never.html", 1, /^cycle\.conllu:2 \(sentence s1\).*cycle/],
  ["gold.conllu other.conllu", 1, /gold\.conllu:3 \(sentence s1\).*café.*\n.*other\.conllu:3 .*shop/],
  ["gold.conllu empty.conllu", 1, /empty\.conllu has no sentences/],
  ["gold.conllu missing.conllu", 1, /missing\.conllu/],
  ["gold.conllu cycle.conllu --report no/folder.html", 1, /folder\.html/],
  ["gold.conllu a.conllu.gz --report b.conllu", 2, /ends in \.html/],
  ["- -", 2, /only once/],
  ["gold.conllu", 2, /system/],
])("evaluate %s fails clearly", async (line, expectedStatus, message) => {
  const { stdout, stderr, status } = await evaluate(line);
  expect([status, stdout]).toEqual([expectedStatus, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(join(folder, "never.html"))).toBe(false);
});
