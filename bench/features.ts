// Every feature through each interface that has it, on a sentence, a page and a book, on one core. The command starts
// afresh for each text. Any other interface starts once for a feature, and its time for the sentence includes that.
//   --through  any of command, parse, parseStream, server and browser
//   --only     a pattern that picks features by name
//   --rounds   how often to go through them all, for the medians
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { memoized } from "../src/document/strings.ts";
import { encodeSentences, loadParser } from "../src/entries/index.ts";
import { OUTPUT_FORMATS } from "../src/formats/output.ts";
import { fileOf, SMALL_MODELS } from "../src/node/languages/ready-models.ts";
import { packagePath } from "../src/node/package.ts";
import { DRAWING_FORMATS } from "../src/render/trees/formats.ts";
import { launchChromium } from "../test/oracle/browsers.ts";
import { startServer } from "../test/server/start.ts";
import { bookIn, englishBook, take } from "./book.ts";
import { CLI } from "./cli.ts";
import { printMachine, printTable, readArguments } from "./command.ts";
import { measure, scratch } from "./processes.ts";
import { FILES } from "./renditions.ts";
import { median } from "./rounds.ts";

const INTERFACES = ["command", "parse", "parseStream", "server", "browser"] as const;
type Interface = (typeof INTERFACES)[number];

const { operands, options: chosen } = readArguments(["CORPORA", "DATA"], {
  words: 150_000,
  through: INTERFACES.join(),
  only: ".",
  rounds: 1,
});
const PAGE_WORDS = 500;

interface Feature {
  name: string;
  through: readonly Interface[];
  /** The text is in this language, which the browser alone is told. */
  code?: string;
  /** The text is written as a file with this ending. */
  ending?: string;
  /** The command's arguments before the file, and what the library takes in their place. */
  flags?: string[];
  options?: Record<string, unknown>;
  format?: string;
  to?: string;
}

const [LOCAL, STREAMS] = [INTERFACES.filter((name) => name !== "server"), ["command", "parseStream"] as const];
const withOption = (key: string, value: number | true, through: readonly Interface[]): Feature => ({
  name: value === true ? key : `${key} ${value}`,
  through,
  flags: ["parse", `--${key}`, ...(value === true ? [] : [String(value)])],
  options: { [key]: value },
});
const SEARCH = ["search", "{upos:VERB} >nsubj {} >obj {}"];

const FEATURES: Feature[] = [
  ...SMALL_MODELS.map(({ name, code }) => ({ name, code, through: INTERFACES })),
  withOption("order", 2, INTERFACES),
  withOption("confidence", true, INTERFACES),
  withOption("alternatives", 5, LOCAL),
  withOption("enhanced", true, LOCAL),
  { name: "base64", ending: "base64.txt", through: INTERFACES },
  ...Object.entries({ markdown: "md", html: "html", xml: "xml", subtitles: "srt" }).map(([from, ending]) => {
    return { name: `from ${from}`, ending, options: { from }, through: INTERFACES.slice(0, -1) };
  }),
  ...["csv", "jsonl", "vrt", "conllu", "conllup", "conllx", "horizontal", "vertical"].map((format) => {
    return { name: `from ${format}`, ending: format, flags: ["parse", "--from", format], format, through: STREAMS };
  }),
  ...OUTPUT_FORMATS.map((to) => ({ name: `to ${to}`, flags: ["parse", "--to", to], to, through: STREAMS })),
  ...DRAWING_FORMATS.map((to) => ({ name: `to ${to}`, flags: ["parse", "--to", to], through: STREAMS.slice(0, 1) })),
  { name: "search text", flags: SEARCH, through: ["command"] },
  { name: "search trees", ending: "conllu", flags: SEARCH, through: ["command"] },
  { name: "check", ending: "conllu", flags: ["check"], through: ["command"] },
  { name: "check with a model", ending: "conllu", flags: ["check", "--model", "english"], through: ["command"] },
];

const parser = await loadParser(undefined, { onNotice() {} });
const RENDITIONS: typeof FILES = {
  ...FILES,
  srt: (paragraphs) => paragraphs.map((text, at) => `${at + 1}\n00:00:01,000 --> 00:00:02,000\n${text}\n\n`).join(""),
  jsonl: (paragraphs) => paragraphs.map((text) => `${JSON.stringify({ text })}\n`).join(""),
  "base64.txt": (paragraphs) => randomBytes(0.75 * paragraphs.join("").length).toString("base64"),
};

/** Gives the sentence, the page and the book, which share no text, and the number of words in the book. */
const textsIn = memoized((code) => {
  const paragraphs = code === "en" ? englishBook(operands[0]) : bookIn(operands[1], code);
  const texts = [1, PAGE_WORDS, chosen.words].map((words) => take(paragraphs, words));
  const { sentences } = parser.segment(texts[2].join("\n\n"));
  texts[0] = [String(parser.segment(texts[0][0]).sentences[0].text)];
  return { texts, words: sentences.reduce((sum, { words }) => sum + words.length, 0) };
});

let trees: ReturnType<typeof parser.parse>[] | undefined;

async function filesOf({ ending = "txt" }: Feature, texts: string[][]): Promise<string[]> {
  const files = texts.map((_, size) => join(scratch, `${size}.${ending}`));
  for (const [size, paragraphs] of texts.entries()) {
    let content = RENDITIONS[ending]?.(paragraphs) ?? "";
    if (content === "") {
      trees ??= texts.map((own) => parser.parse(own.join("\n\n")));
      for await (const part of encodeSentences(trees[size].sentences, { format: ending as "conllu" })) content += part;
    }
    writeFileSync(files[size], content);
  }
  return files;
}

/** The first time counts from `start`. */
async function timeEach(start: number, files: string[], work: (text: string) => Promise<unknown>): Promise<number[]> {
  const ends = [start];
  for (const file of files) {
    await work(readFileSync(file, "utf8"));
    ends.push(performance.now());
  }
  return files.map((_, at) => (ends[at + 1] - ends[at]) / 1000);
}

function inLibrary(through: Interface, feature: Feature, files: string[]): number[] {
  const script = fileURLToPath(new URL("feature-side.js", import.meta.url));
  return JSON.parse(measure([process.execPath, script, through, JSON.stringify(feature), ...files], 1).stdout);
}

const TIMERS: Record<Interface, (feature: Feature, files: string[]) => number[] | Promise<number[]>> = {
  command: ({ flags = ["parse"] }, files) =>
    files.map((file) => measure([process.execPath, CLI, ...flags, file], 1).seconds),
  parse: (feature, files) => inLibrary("parse", feature, files),
  parseStream: (feature, files) => inLibrary("parseStream", feature, files),

  async server({ options }, files) {
    const [start, server] = [performance.now(), await startServer()];
    return timeEach(start, files, async (text) => {
      const answer = await fetch(`${server.url}/parse`, { method: "POST", body: JSON.stringify({ text, ...options }) });
      const body = await answer.text();
      if (!answer.ok) throw new Error(body);
    }).finally(server.stop);
  },

  async browser({ code = "en", options }, files) {
    const browser = await launchChromium();
    const page = await browser.newPage();
    // The page gets all its files from this route, and no request leaves the browser.
    await page.route("**", (route) => {
      const name = new URL(route.request().url()).pathname.slice(1);
      if (name === "") return route.fulfill({ contentType: "text/html", body: "" });
      const [model] = SMALL_MODELS.filter((own) => own.code === name);
      return route.fulfill({ path: model ? fileOf(model) : packagePath("dist", name) });
    });
    await page.goto("http://localhost/");
    const start = performance.now();
    await page.evaluate(
      `import("/browser.js").then(async (own) => void (self.parser = await own.loadParser("/${code}")))`,
    );
    const parse = (text: string) => page.evaluate(`void parser.parse(...${JSON.stringify([text, options ?? {}])})`);
    return timeEach(start, files, parse).finally(() => browser.close());
  },
};

function textOf(rounds: readonly number[][]): string {
  if (rounds.length === 0) return "";
  const medians = rounds[0].map((_, at) => median(rounds.map((figures) => figures[at])).toFixed(2));
  return `${medians.slice(0, -1).join(" ")} (${medians.at(-1)})`;
}

printMachine();
// The servers and browsers that this process starts are then held to one core too.
execFileSync("taskset", ["--all-tasks", "--cpu-list", "--pid", "0", String(process.pid)]);
const interfaces = chosen.through.split(",") as Interface[];
const features = FEATURES.filter(({ name, code }) => code === "en" || RegExp(chosen.only).test(name));
/** Each round adds three times and a share to the cell of each feature and interface. */
const cells = features.map(() => interfaces.map((): number[][] => []));
for (let round = 0; round < chosen.rounds; round++) {
  const plainSpeeds = new Map<Interface, number>();
  for (const [row, feature] of features.entries()) {
    const { texts, words } = textsIn(feature.code ?? "en");
    const files = await filesOf(feature, texts);
    for (const [column, through] of interfaces.entries()) {
      if (!feature.through.includes(through)) continue;
      const seconds = await TIMERS[through](feature, files);
      if (feature.code === "en") plainSpeeds.set(through, words / seconds[2]);
      cells[row][column].push([...seconds, words / seconds[2] / Number(plainSpeeds.get(through))]);
    }
    console.error([feature.name, ...cells[row].map(textOf)].join(" | "));
  }
}
console.log(
  "\nSeconds for a sentence, a page and a book, and in brackets the book's words a second ÷ plain English's.",
);
printTable(
  ["Feature", ...interfaces],
  features.map(({ name }, row) => [name, ...cells[row].map(textOf)]),
);
