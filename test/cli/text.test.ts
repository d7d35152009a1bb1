import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { parseConllu } from "../../src/entries/index.ts";
import { scratch } from "../node/scratch.ts";
import { NO_SEGMENTER, TINY } from "../toy-treebank.ts";
import { rootward } from "./run.ts";

const TEXT = "# Menu\n\nThe café opens at nine.  Don’t be late!";
const row = (id, form, head = "_", deprel = "_") => `${id}\t${form}\t_\t_\t_\t_\t${head}\t${deprel}\t_\t_\n`;

test("text is recognised, parsed, and given back by convert", async () => {
  const path = scratch();
  const { stdout, status } = await rootward(["parse"], TEXT);
  expect([status, parseConllu(stdout).at(-1).text]).toEqual([0, "Don’t be late!"]);
  await rootward(["convert", "-o", path("back.txt")], stdout);
  expect(readFileSync(path("back.txt"), "utf8")).toBe(TEXT);
});

test("a file gives the same trees whatever its name and encoding", async () => {
  const path = scratch({
    "bom é.txt": `\ufeff${TEXT}`,
    "wide.txt": Buffer.from(`\ufeff${TEXT}`, "utf16le"),
    "old.txt": Buffer.from(TEXT.replace("’", "\x92"), "latin1"),
  });
  const piped = (await rootward(["parse"], TEXT)).stdout;
  for (const [name, ...flags] of [["bom é.txt"], ["wide.txt"], ["old.txt", "--encoding", "windows-1252"]])
    expect((await rootward(["parse", path(name), ...flags])).stdout).toBe(
      piped.replace("# newdoc", `# newdoc id = ${name}`),
    );
  expect(await rootward(["parse", path("old.txt")])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/old.txt:3: .*--encoding/),
  });
  expect(await rootward(["parse", path("old.txt"), "--on-error", "keep"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("caf\ufffd"),
    stderr: expect.stringContaining("old.txt:3:"),
  });
});

test("several files are several documents, with distinct ids", async () => {
  const path = scratch({ "a.conllu": row(1, "Hi"), "b.txt": "One.", "c.txt": "Two." });
  const { stdout } = await rootward(["parse", path("a.conllu"), path("b.txt"), path("c.txt")]);
  expect(stdout.match(/(?<=# (?:newdoc id|sent_id) = ).*/g)).toEqual(["1-1-1", "b.txt", "2-1-1", "c.txt", "3-1-1"]);
  expect(stdout.match(/^2\t\.\t.*SpaceAfter=No/gm)).toHaveLength(1);
});

test("JSON Lines keeps every field, and reads its own output", async () => {
  const line =
    '{"key": 12345678901234567890, "body": "It rains. Stay in.", "tags": ["a", 12345678901234567891], "id": "x"}\n';
  const flags = ["--text-field", "body", "--id-field", "key"];
  const { stdout } = await rootward(["parse", ...flags], line);
  expect(parseConllu(stdout)[0].comments.slice(0, 3)).toEqual([
    "# newdoc id = 12345678901234567890",
    '# meta::tags = ["a","12345678901234567891"]',
    "# meta::id = x",
  ]);
  expect(
    (await rootward(["convert"], (await rootward(["parse", ...flags, "--to", "jsonl"], line)).stdout)).stdout,
  ).toBe(stdout);
  expect((await rootward(["parse"], line)).stderr).toMatch(/<stdin>:1: .*"body".*--text-field/);
});

test("a treebank's text has a blank line before each paragraph", async () => {
  const treebank = `# newdoc\n${row(1, "A")}\n${row(1, "B")}\n# newpar id = 2\n${row(1, "C")}\n`;
  expect((await rootward(["convert", "--to", "text"], treebank)).stdout).toBe("A B\n\nC\n");
});

test.each([
  ["svg", "<svg"],
  ["html", "<!doctype"],
  ["tex", "\\documentclass"],
])("-o x.%s draws", async (ending, start) => {
  const path = scratch();
  await rootward(["convert", "-o", path(`x.${ending}`)], row(1, "Hi", 0, "root"));
  expect(readFileSync(path(`x.${ending}`), "utf8").slice(0, start.length)).toBe(start);
});

describe("--on-error", () => {
  const good = `${row(1, "Birds")}${row(2, "sing")}\n`;
  const unreadable = `# sent_id = bad\n${row(1, "Cats")}2\tpurr\n\n`;
  const oversized = `${Array.from({ length: 1501 }, (_, i) => row(i + 1, "a")).join("")}\n`;
  const cyclic = `${row(1, "x", 2, "obj")}${row(2, "y", 1, "obj")}\n`;
  const contradictory = `${row(1, "x", 0, "obj")}${row(2, "y")}\n`;
  const input = good + unreadable + oversized + cyclic + contradictory + good;

  test("stop, the default, names the line", async () => {
    expect(await rootward(["parse"], input)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("<stdin>:6:"),
    });
  });

  test("where the output has no comments, the unread lines go to standard error", async () => {
    expect(await rootward(["convert", "--on-error", "keep", "--to", "horizontal"], good + unreadable)).toMatchObject({
      stdout: "Birds sing\n",
      stderr: expect.stringContaining("# unread_line = 2\tpurr"),
    });
  });

  test("training leaves the flat trees out", async () => {
    const path = scratch({ "tiny.json": JSON.stringify({ ...TINY, ...NO_SEGMENTER }) });
    await rootward(["parse", "--on-error", "keep", "-o", path("t.conllu")], input);
    const flags = [
      "--out",
      path("m.safetensors"),
      "--max-batches",
      "1",
      "--threads",
      "1",
      "--config",
      path("tiny.json"),
    ];
    expect((await rootward(["train", "--train", path("t.conllu"), ...flags])).stderr).toContain("Left out 2 sentences");
  });

  test("keep marks and counts each bad sentence, and loses nothing of it", async () => {
    const { status, stdout, stderr } = await rootward(["parse", "--on-error", "keep", "--keep", "head,deprel"], input);
    const sentences = parseConllu(stdout);
    for (const sentence of sentences) checkTree(sentence);
    expect([status, stderr]).toEqual([0, expect.stringContaining("Passed over 4 sentences")]);
    expect(sentences.map(({ comments }) => /parse_error = (\w+)/.exec(comments)?.[1])).toEqual([
      undefined,
      "CONLLU_COLUMNS",
      "SENTENCE_TOO_LONG",
      "TREE_NO_ROOT",
      "CONTRADICTORY_CONSTRAINTS",
      undefined,
    ]);
    expect(sentences[1].comments).toEqual(expect.arrayContaining(["# sent_id = bad", "# unread_line = 2\tpurr"]));
    expect(sentences[3].words[0].misc).toEqual(["GivenHead=2", "GivenDeprel=obj"]);
    expect(sentences[5].words).toEqual(sentences[0].words);
  });
});

test("--abbreviations and --protect fix tokens, in parse and in corpus, and files may follow the patterns", async () => {
  const list = '\ufeff# Mine\r\n"harbourm.",\r\n\r\nlockk; zz.\r\n';
  const path = scratch({ "list.csv": list, "in.txt": "Ask the harbourm. The lockk. Has key #4-b/7." });
  const flags = ["--model", "en", "--abbreviations", path("list.csv"), "--protect", "nothing", "#\\S*\\d"];
  const { stdout } = await rootward(["parse", ...flags, path("in.txt")]);
  expect(parseConllu(stdout).map(({ words }) => words.map(({ form }) => form).join(" "))).toEqual([
    "Ask the harbourm. The lockk. Has key #4-b/7 .",
  ]);
  await rootward(["corpus", "submit", path("in.txt"), "--out", path("out"), "--threads", "1", ...flags]);
  expect(readFileSync(path("out/in.conllu"), "utf8")).toBe(stdout);
  expect(await rootward(["parse", path("in.txt"), "--protect", "("])).toMatchObject({ status: 2, stdout: "" });
});

test("a text that is null is not called a missing field", async () => {
  const { status, stderr } = await rootward(["parse", "--from", "jsonl"], '{"text": null}\n');
  expect([status, stderr]).toEqual([1, expect.stringContaining('"text" is null')]);
});

test("a control character from the input does not reach the terminal", async () => {
  const { stderr } = await rootward(["parse", "no\u001b[2Jfile\u009b.txt"]);
  expect(stderr).toContain("no\\u001b[2Jfile\\u009b.txt");
});
