// No command loses an input to its output, or counts an earlier output again.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { cli, rootward } from "./run.ts";

const row = (id, form, head = "_", deprel = "_") => `${id}\t${form}\t_\t_\t_\t_\t${head}\t${deprel}\t_\t_\n`;
const GOLD = `# sent_id = g\n# text = Gulls fly\n${row(1, "Gulls", 2, "nsubj")}${row(2, "fly", 0, "root")}\n`;
const FILES = {
  "notes.txt": "The  tide turned.\r\n",
  "table.csv": "text,stars\nIt sank.,1\n",
  "page.html": "<p>It <b>sank</b>.",
  "page.md": "It *sank*.\n",
  "film.srt": "1\n00:00:01,000 --> 00:00:02,000\nIt sank.\n",
  "rows.jsonl": '{"text": "It sank."}\n',
  "gold.conllu": GOLD,
  "bare.conllu": `${row(1, "Gulls")}${row(2, "fly")}\n`,
  "list.txt": "approx.\n",
};
const contentsOf = (path) =>
  Object.fromEntries(fs.readdirSync(path()).map((name) => [name, fs.readFileSync(path(name), "utf8")]));

/** Runs a line in which each word with a dot is a file of the folder, and "/" is the folder. */
const runIn = (path, line, streams?) =>
  rootward(
    line.split(" ").map((word) => (word === "/" ? path() : word.includes(".") ? path(word) : word)),
    "",
    streams,
  );

function opened(stream) {
  onTestFinished(() => void stream.destroy());
  return stream;
}
const reading = (file) => opened(fs.createReadStream("", { fd: fs.openSync(file, "r") }));
const appending = (file) => opened(fs.createWriteStream("", { fd: fs.openSync(file, "a") }));

describe("an input is left as it was by", () => {
  test.each([
    ...["table.csv", "page.html", "page.md", "film.srt", "rows.jsonl", "gold.conllu"].flatMap((name) => [
      `parse ${name} -o ${name} --to conllu`,
      `parse / -o ${name} --to conllu`,
    ]),
    "parse table.csv -o table.csv",
    "parse / -o notes.txt",
    "parse notes.txt -o notes.txt --to conllx",
    "parse notes.txt -o notes.txt --dehyphenate",
    "parse notes.txt --abbreviations list.txt -o list.txt",
    "parse gold.conllu -o gold.conllu --keep head",
    "convert gold.conllu -o gold.conllu --to conllx",
    "convert / -o gold.conllu",
    "search {} gold.conllu -o gold.conllu",
    "select notes.txt --count 1 -o notes.txt",
    "select notes.txt --count 1 --exclude / -o gold.conllu",
    "evaluate gold.conllu page.html --report page.html",
  ])("%s", async (line) => {
    const path = scratch(FILES);
    expect(await runIn(path, line)).toMatchObject({ status: 2, stderr: expect.stringContaining("replace the input") });
    expect(contentsOf(path)).toEqual(FILES);
  });

  test.each(["search {}", "parse", "select --count 1"])("%s -o x < x", async (command) => {
    const path = scratch(FILES);
    const { status } = await runIn(path, `${command} -o gold.conllu`, { stdin: reading(path("gold.conllu")) });
    expect([status, contentsOf(path)]).toEqual([2, FILES]);
  });

  test.each(["parse", "convert", "search {}", "check", "evaluate gold.conllu"])("%s x >> x", async (command) => {
    const path = scratch(FILES);
    const { status } = await runIn(path, `${command} gold.conllu`, { stdout: appending(path("gold.conllu")) });
    expect([status, contentsOf(path)]).toEqual([2, FILES]);
  });

  test.skipIf(process.platform === "win32").each([fs.symlinkSync, fs.linkSync])(
    "an output that is a link to it (%#)",
    async (link) => {
      const path = scratch(FILES);
      link(path("table.csv"), path("out.conllu"));
      expect((await runIn(path, "parse table.csv -o out.conllu")).status).toBe(2);
      expect(contentsOf(path)).toMatchObject(FILES);
    },
  );
});

test("an output that can give its input back may replace it", async () => {
  const path = scratch(FILES);
  for (const line of [
    "notes.txt -o notes.txt",
    "bare.conllu -o bare.conllu",
    "gold.conllu -o gold.conllu --keep head,deprel",
  ])
    expect(await runIn(path, `parse ${line}`)).toMatchObject({ status: 0, stderr: "" });
  expect((await runIn(path, "convert notes.txt --to text")).stdout).toBe(FILES["notes.txt"]);
  for (const name of ["bare.conllu", "gold.conllu"]) expect(contentsOf(path)[name]).toMatch(/\tNOUN\t.*\t2\tnsubj\t/);
});

describe("an earlier output in an input folder", () => {
  const TEXTS = { "a.txt": "Gulls fly.", "b.md": "Boats *sail*." };
  const roots = async (path) => (await runIn(path, "search {$} / --to jsonl")).stdout.trim().split("\n").length;

  test.each([
    [TEXTS, "parse / -o all.conllu"],
    [TEXTS, "parse / -o trees.html"],
    [TEXTS, "search {} / -o hits.csv"],
    [TEXTS, "select / --count 1 -o next.conllu"],
    [{ "a.conllu": GOLD, "b.conllu": GOLD }, "convert / -o all.jsonl"],
  ])("is neither counted nor in the way (%#)", async (files, line) => {
    const path = scratch(files);
    expect((await runIn(path, line)).status).toBe(0);
    const first = contentsOf(path);
    expect((await runIn(path, line)).status).toBe(0);
    expect([contentsOf(path), await roots(path)]).toEqual([first, 2]);
  });

  test("is known by its documents wherever it came from, and is read if named or alone", async () => {
    const path = scratch(TEXTS);
    fs.writeFileSync(path("a.conllu"), (await runIn(path, "parse a.txt")).stdout);
    const { stdout, stderr } = await runIn(path, "parse /");
    expect([stdout.match(/^# text/gm).length, stderr]).toEqual([2, expect.stringMatching(/earlier output.*a\.conllu/)]);
    expect((await runIn(path, "parse / a.conllu")).stdout).toMatch(/(# text = Gulls.*){2}/s);
    expect((await runIn(path, "convert / --to horizontal")).stdout).toBe("Gulls fly .\n");
  });

  test("is not confused with the trees of another text of the same name", async () => {
    const path = scratch({ "a.txt": "Boats sail.", "a.conllu": `# newdoc id = a.txt\n${GOLD}` });
    expect(await roots(path)).toBe(2);
  });
});

test("check fails on a bad treebank even if nobody reads its report", async () => {
  const child = spawn(process.execPath, [cli, "check", scratch({ bad: row(1, "Hi", 1, "root") })("bad")]);
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([1, null]);
});
