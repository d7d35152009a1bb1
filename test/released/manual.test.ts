// A program that follows the released manual must keep working, so that manual's examples are frozen and run here.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { format } from "node:util";
import { gzipSync } from "node:zlib";
import { Command } from "commander";
import { describe, expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { parseConllu } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";
import { english } from "../english.ts";
import { blocksIn, project } from "../manual.ts";
import { scratch } from "../node/scratch.ts";
import { TINY, toyConllu } from "../toy-treebank.ts";

const MANUAL = readFileSync(packagePath("test/released/manual.md"), "utf8");
const PAGES = new Map(MANUAL.split(/^## /m).map((page) => [page.split("\n")[0], page]));
const blocksOf = (page, language) => blocksIn(PAGES.get(page), language);

/** The values that the manual shows or names, by the path that they are imported from. */
const EXPORTS = {
  rootward: `loadParser RootwardError formatConllu parseConllu readConllu decodeSentences encodeSentences enhance clauses
    nounPhrases phraseOf appositionsOf spanOf ancestorsOf childrenOf subtreeOf pathBetween`,
  "rootward/corpus": "submitCorpus corpusStatus workOnQueue",
  "rootward/decode": "decodeTree decodeProjectiveTree decodeBestTrees decodeSecondOrder arcMarginals",
  "rootward/evaluate": "evaluate evaluateSystems",
  "rootward/markup": "html markdown subtitles typeset xml",
  "rootward/render": "renderReport renderTrees",
  "rootward/search": "compilePattern",
  "rootward/server": "serve",
  "rootward/train": "train",
  "rootward/treebank": "checkTreebank selectSentences",
};

/** Imports the source of an entry, which this process has mostly compiled already. */
async function entryAt(path) {
  if (path.startsWith("node:")) return import(path);
  const name = path.split("/")[1] ?? "index";
  expect(manifest.exports).toHaveProperty([path.replace("rootward", ".")]);
  return import(packagePath("src", name === "server" ? "server" : "entries", `${name}.ts`));
}

test.each(Object.entries(EXPORTS))("%s has the exports that the manual names", async (path, names) => {
  expect(Object.keys(await entryAt(path))).toEqual(expect.arrayContaining(names.split(/\s+/)));
});

const STORY = `The old captain sold the ferry. She doesn't miss it.
Her brother bought a small hotel, and he sold the furniture.
`;

describe("the library's examples", () => {
  const trees = toyConllu(30, 1);
  const modelUrl = packagePath("models/english.safetensors");

  /** Runs an example in a folder with the files that it reads, and returns what it prints. */
  async function printedBy(code) {
    const path = scratch({
      "story.txt": STORY,
      "tiny.json": JSON.stringify(TINY),
      "train.conllu": "1\tRain\train\tNOUN\t_\t_\t1\troot\t_\t_\n\n",
      "train.conllu.gz": gzipSync(trees),
      "dev.conllu.gz": gzipSync(trees),
    });
    mkdirSync(path("texts"));
    writeFileSync(path("texts/a.txt"), "We sail.");
    process.chdir(path());
    onTestFinished(() => process.chdir(packagePath()));

    let printed = "";
    const write = (text) => (printed += text);
    const gold = parseConllu(trees);
    // Some examples take these names from the text around them.
    const scope = {
      console: { log: (...values) => write(`${format(...values)}\n`) },
      process: { stdout: { write } },
      parser: english,
      text: "Ask the harbourm. Smith about AB-12.",
      modelUrl,
      gold,
      first: gold,
      second: gold,
      entryAt,
    };
    const body = code
      .replace(/^import modelUrl .*/m, "")
      .replace(/^import (\{.*\}) from (".*");/gm, "const $1 = await entryAt($2);");
    await new Function(...Object.keys(scope), `return (async () => {\n${body}\n})();`)(...Object.values(scope));
    return printed;
  }

  // The third column is added to an example that prints nothing itself.
  test.each([
    ["README.md", 0, "", /^The det 2\nferry nsubj 3\nleaves root 0\nat case 5\nnoon obl 3\n\. punct 3\n$/],
    ["docs/browser.md", 0, "", /text: 'The ferry leaves at noon\.'/],
    ["docs/corpus.md", 0, "", /^(0|\[\]) 3\n$/m],
    ["docs/documents.md", 0, "", /^old amod\nferry nsubj\nruns root\n`?npm test`? obj\n/m],
    ["docs/documents.md", 1, "console.log(parser.parse(template, { skip }).sentences[0].words[1].end)", /^19\n$/],
    ["docs/documents.md", 2, 'console.log(parser.parse("<b>Go</b>", { from: "html" }).sentences[0].text)', /^Go\n$/],
    ["docs/library.md", 0, "", /^does do\nn't not\n.*^0\.\d+\n.*^# text = She doesn't miss it\./ms],
    ["docs/library.md", 1, "", /^1\tA\t.*^5\t\.\t/ms],
    ["docs/search.md", 0, "", /^give iobj Bo\ngive obj tea\n$/],
    ["docs/server.md", 0, "", /^http:\/\/127\.0\.0\.1:\d+ \[\s+'english-ewt'/],
    ["docs/treebanks.md", 0, "", /^1 .+\n(It rained|The old man the boats)\.\n$/ms],
    ["docs/trees.md", 0, "", /^captain own the ferry\ncaptain sell it\n/m],
  ])("%s, example %i", async (page, index, ending, expected) =>
    expect(await printedBy(blocksOf(page, "js")[index] + ending)).toMatch(expected),
  );

  test("the recipes and the tutorial print what their pages say", async () => {
    const examples = [...blocksOf("docs/recipes.md", "js"), ...blocksOf("docs/tutorial.md", "js")];
    const expected = [...blocksOf("docs/recipes.md", "text").slice(0, 3), blocksOf("docs/tutorial.md", "text")[2]];
    for (const [index, code] of examples.entries()) expect(await printedBy(code)).toBe(expected[index]);
  });

  test("abbreviations and protected patterns stay whole", async () => {
    const code = `const { sentences } = ${blocksOf("docs/text.md", "js")[0]}`;
    const printed = await printedBy(`${code} console.log(sentences[0].words.map(({ form }) => form).join("|"))`);
    expect(printed).toBe("Ask|the|harbourm.|Smith|about|AB-12|.\n");
  });

  test("the decoders give what the comments say", async () => {
    const values =
      "[[...decodeTree(arcs)], marginals.values[33], [...second.heads], second.score, tree.score, tree.status]";
    const printed = await printedBy(`${blocksOf("docs/decoding.md", "ts").join("")} console.log("%j", ${values})`);
    expect(JSON.parse(printed)).toEqual([
      [-1, 2, 0, 2, 5, 3],
      expect.closeTo(0.73),
      [-1, 2, 0, 2, 5, 2],
      22,
      24,
      "certified",
    ]);
  });

  test("trees are scored and reported", async () =>
    expect(await printedBy(`${blocksOf("docs/evaluation.md", "ts")[0]} console.log(page)`)).toMatch(
      /^1(00)?\n<!doctype html>/i,
    ));

  test("a model is trained, though for two batches and at a small size", async () => {
    const shortened = blocksOf("docs/library.md", "js")[2].replace(
      "maxMinutes: 3,",
      '$& maxBatches: 2, threads: 1, config: "tiny.json",',
    );
    expect(await printedBy(`${shortened} console.log("dev: %j", dev)`)).toMatch(/^dev: .*\d/m);
  });
});

describe("the commands", () => {
  /** The command line with every action taken out, so that it only checks its arguments. */
  function idleProgram() {
    const program = new Command("rootward").exitOverride().configureOutput({ writeErr() {} });
    const modules = import.meta.glob(["../../src/cli/*.ts", "!**/main.ts"], { eager: true });
    for (const [name, add] of Object.values(modules).flatMap(Object.entries))
      if (/^add\w+Command$/.test(name)) add(program);
    const disarm = (command) =>
      command.commands.length > 0 ? command.commands.forEach(disarm) : command.action(() => {});
    disarm(program);
    return program;
  }

  const examples = [...blocksIn(MANUAL, "sh"), ...blocksIn(MANUAL, "console")]
    .join("")
    .replaceAll("\\\n", "")
    // The job schedulers of the page on corpora fill in the number of the part.
    .replace("$SLURM_ARRAY_TASK_ID/100'", "1/100")
    .replace(/\{\}\/20 :::.*/, "1/20");
  const commands = [...examples.matchAll(/rootward ([a-z](?:'[^'\n]*'|[^'\n|>#])*)/g)].map(([, line]) => line.trim());

  test.each([...new Set(commands)])("rootward %s is accepted", async (line) => {
    const args = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
    const program = idleProgram();
    await expect(program.parseAsync(args, { from: "user" })).resolves.toBe(program);
  });

  test.each(
    blocksOf("Flags", "flags")[0]
      .trim()
      .split("\n")
      .map((line) => line.split(/ (?=--)/)),
  )("%s has the flags that the manual names", (path, ...flags) => {
    let command = idleProgram();
    for (const name of path.split(" ").slice(1)) command = command.commands.find((child) => child.name() === name);
    expect(command.options.map(({ long }) => long)).toEqual(expect.arrayContaining(flags));
  });

  test("the tutorial's first commands and the recipe print what their pages say", () => {
    const { shell } = project();
    const blocks = [...blocksOf("docs/tutorial.md", "sh").slice(0, 3), ...blocksOf("docs/recipes.md", "sh")];
    const [sentence, file, , search] = blocksOf("docs/tutorial.md", "text");
    const expected = [sentence, file, search, blocksOf("docs/recipes.md", "text")[3]];
    const printed = blocks.map((block) => shell(block.replaceAll("npx rootward", "rootward")));
    expect(printed.map((text) => text.trimEnd())).toEqual(expected.map((text) => text.trimEnd()));
  });

  test("a parsed text is restored exactly, and a field of JSON lines is parsed with its ranges", () => {
    const { shell } = project({ "story.txt": STORY, "tweets.jsonl": '{"body": "We sail."}\n' });
    const printed = shell(blocksOf("docs/text.md", "sh")[0]);
    expect([printed.slice(0, STORY.length), printed]).toEqual([
      STORY,
      expect.stringMatching(/\tsail\t.*TokenRange=3:7/),
    ]);
  });
});
