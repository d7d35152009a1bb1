// A flag that cannot apply is refused, and the library's messages name flags.
import { readdirSync } from "node:fs";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { rootward } from "./run.ts";

const FILES = {
  "a.txt": "Gulls fly.",
  "a.md": "Gulls *fly*.",
  "a.html": "<nav>Home</nav><p>Gulls fly.",
  "a.csv": "body\nGulls fly.\n",
  "a.jsonl": '{"text": "Gulls fly."}\n',
  "a.conllu": "1\tFly\t_\t_\t_\t_\t0\troot\t_\t_\n\n",
  "empty.txt": "",
};

async function runLine(line, input = "", streams = {}) {
  const path = scratch(FILES);
  const args = line.split(" ").map((word) => (/\.\w/.test(word) ? path(word) : word));
  return { ...(await rootward(args, input, streams)), files: readdirSync(path()) };
}

test.each([
  ["parse a.txt --elements p", /--elements applies only to HTML and XML, but .*a\.txt is read as plain text/],
  ["parse a.md a.txt empty.txt --skip-elements p", /--skip-elements applies only .* no input/],
  ["parse --elements p", /<stdin> is read as plain text/],
  ["parse a.txt --text-field body", /--text-field applies/],
  ["parse a.conllu --id-field key", /--id-field applies/],
  ["parse a.md --dehyphenate", /--dehyphenate applies only to plain text/],
  ["parse a.html --skip-emphasis", /--skip-emphasis applies/],
  ["parse a.conllu --ranges", /--ranges applies only to raw text/],
  ["parse --from horizontal --protect x", /--protect applies/],
  ["parse a.txt --keep upos", /--keep applies/],
  ["parse a.jsonl --keep upos", /--keep applies/],
  ["parse a.txt --enhanced --to conllx", /conllx has no place for --enhanced/],
  ["parse a.txt --enhanced -o out.svg", /svg has no place/],
  ["parse a.txt --confidence -o out.conllx", /--confidence/],
  ["parse a.txt --alternatives 2 --to csv", /--alternatives/],
  ["parse a.txt --ranges --to tree", /--ranges/],
  ["convert a.conllu --enhanced -o out.txt", /text has no place/],
  ["select a.conllu --count 1 --protect x", /--protect applies/],
  ["search {} --text-field body", /--text-field applies/],
  ["search {} a.conllu --model de", /--model applies/],
  ["check a.conllu --suspects 3", /--suspects needs --model/],
  ["corpus submit a.txt --out out.d --elements p", /--elements applies/],
  ["corpus status one --out two", /Give one/],
  ...["parse a.txt", "convert a.conllu", "select a.txt --count 1", "search {} a.conllu"].flatMap((command) =>
    ["xlsx", "json", "md", "docx --to csv"].map((ending) => [`${command} -o out.${ending}`, /does not write/]),
  ),
  ["search {} a.conllu -o out.svg", /does not write \.svg .* --to one of kwic/],
])("%s is refused", async (line, message) => {
  const { status, stdout, stderr, files } = await runLine(line, "Gulls fly.\n");
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringMatching(message)]);
  expect(files).toEqual(Object.keys(FILES).sort());
});

test.each([
  ["parse a.txt a.html a.csv --skip-elements nav --text-field body --dehyphenate", "", 3],
  ["parse a.txt - --skip-elements nav", "<!doctype html><nav>Home</nav><p>Gulls fly.", 2],
  ["parse empty.txt --text-field body", "", 0],
])("%s has an input for each flag, or no input", async (line, input, sentences) => {
  const { status, stdout } = await runLine(line, input);
  expect([status, stdout.match(/^# text = .*/gm) ?? []]).toEqual([0, Array(sentences).fill("# text = Gulls fly.")]);
});

test("a terminal gets CoNLL-U when a drawing has no place for what a flag gives", async () => {
  const stdout = Object.assign(new PassThrough(), { isTTY: true });
  await runLine("convert a.conllu --enhanced", "", { stdout });
  expect(String(stdout.read())).toContain("\t0:root\t");
});

test("a text ending gives way to --to", async () => {
  expect(await runLine("convert a.conllu -o out.json --to jsonl")).toMatchObject({ status: 0, stderr: "" });
});

test("a message of the library names the command's flag", async () => {
  const { stderr } = await rootward(["convert"], '<?xml version="1.0" encoding="EBCDIC"?><a/>');
  expect(stderr).toContain("Name another with --encoding, or");
});
