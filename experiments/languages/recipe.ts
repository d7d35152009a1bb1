// Makes the models of models/ other than English. Stop it at any time: the same command goes on from where it was.
// Usage: npx tsx experiments/languages/recipe.ts DATA WORK [CODE...] [--words N] [--batches N] [--threads N]
// [--transformer NAME] [--from STEP] [--until STEP]
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { formatConllu, loadParser, parseConllu, type Sentence } from "../../src/entries/index.ts";
import { Random } from "../../src/nn/random.ts";
import { CLITICS, sentencesWithClitics } from "./clitics.ts";
import { finished } from "./finish.ts";
import { LANGUAGES } from "./languages.ts";
import { correctPersons, GRAMMARS } from "./persons.ts";
import { blankForeignLabels, withStraightQuotes } from "./silver.ts";
import { commonWords, converterBetween, readZipped, sampleOf, sentencesIn } from "./text.ts";
import { foldVectors, writeVectors } from "./vectors.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    words: { type: "string", default: "300000" },
    batches: { type: "string", default: "4000" },
    threads: { type: "string", default: "2" },
    transformer: { type: "string", default: "FacebookAI/xlm-roberta-base" },
    from: { type: "string", default: "teacher" },
    until: { type: "string", default: "bundle" },
  },
});
const [data, work, ...codes] = positionals;
if (!work) throw new Error("Give the folder of the data, and one to work in. See models/README.md.");

const VECTOR_WORDS = 30_000;
const SHARD_WORDS = 50_000;
/** A family's teacher gets a batch for so many of its gold words. */
const WORDS_PER_TEACHER_BATCH = 70;
/** The teacher reads a first treebank of fewer words than this twice, so that its conventions count. */
const SMALL_TREEBANK = 15_000;

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const inData = (path: string): string => join(data, path);
const treesIn = (path: string): Sentence[] => parseConllu(readZipped(path));
const wordsIn = (path: string): number => treesIn(path).reduce((sum, { words }) => sum + words.length, 0);

function train(out: string, config: string, ...options: string[]): void {
  if (existsSync(out)) return;
  const files = ["--out", out, "--config", beside(`${config}.json`)];
  const command = [beside("../../dist/cli.js"), "train", ...files, "--resume", "--threads", flags.threads, ...options];
  execFileSync(process.execPath, command, { stdio: "inherit" });
}

function writeWhole(path: string, content: string | Uint8Array): void {
  writeFileSync(`${path}.partial`, content);
  renameSync(`${path}.partial`, path);
}

/** Turns lines of `lemma: form form` into those of `train --lexicon`. Any of these verbs may be tagged as an auxiliary. */
function lexiconOf(verbs: string): string {
  const lines = Array.from(verbs.matchAll(/^(\p{L}+): (.*)/gmu), ([, lemma, forms]) =>
    forms.split(" ").map((form) => `${form}\tVERB\t${lemma}\n${form}\tAUX\t${lemma}\n`),
  );
  return lines.flat().join("");
}

/** The languages' first treebanks are joined into one, so that the teacher answers in the conventions of each. */
function trainTeacher(family: string): void {
  const members = Object.values(LANGUAGES).filter((language) => language.family === family);
  const firsts = members
    .map(({ treebanks }) => inData(treebanks[0]))
    .flatMap((path) => (wordsIn(path) < SMALL_TREEBANK ? [path, path] : path));
  const others = members.flatMap(({ treebanks, hasTwoScripts }) =>
    hasTwoScripts ? [] : treebanks.slice(1).map(inData),
  );
  const joined = (split: string, paths: string[]): string => {
    const path = join(work, `${family}-${split}.conllu.gz`);
    writeWhole(path, Buffer.concat(paths.map((own) => readFileSync(own))));
    return path;
  };
  const batches = Math.round(
    [...firsts, ...others].reduce((sum, path) => sum + wordsIn(path), 0) / WORDS_PER_TEACHER_BATCH,
  );
  const files = ["--train", joined("train", firsts), ...others, "--dev", inData(members[0].dev)];
  const options = ["--transformer", flags.transformer, "--max-batches", String(batches)];
  train(join(work, `${family}.safetensors`), "teacher", ...files, ...options);
}

function stepsFor(code: string): Record<string, () => unknown> {
  const {
    name,
    family,
    treebanks,
    dev,
    sharesTokens = false,
    hasTwoScripts = false,
    hasPosts = false,
    lacksStraightQuotes = false,
    strictRules = true,
  } = LANGUAGES[code];
  const own = (file: string): string => join(work, `${code}-${file}`);
  const model = (step: string): string => own(`${step}.safetensors`);
  const textFolder = join(data, "languages", code, "text");
  const givenText = readdirSync(textFolder)
    .sort()
    .map((file) => join(textFolder, file));
  const textFiles = hasTwoScripts ? [...givenText, own("other-script.txt.gz")] : givenText;
  const list = beside(`abbreviations/${code}.txt`);
  const text = ["--text", ...textFiles, ...(existsSync(list) ? ["--abbreviations", list] : [])];
  const setting = (values: object): string[] => Object.entries(values).flatMap((pair) => ["--set", pair.join("=")]);
  const learningFrom = (files: string[]): string[] => [
    ...["--train", ...files, "--dev", inData(dev)],
    ...setting({ language: code, "treebanks.shareTokens": sharesTokens, "treebanks.pooled": hasTwoScripts }),
  ];
  const gold = learningFrom(treebanks.map(inData));
  const shardCount = family ? Math.ceil(Number(flags.words) / SHARD_WORDS) : 0;
  const shards = Array.from({ length: shardCount }, (_, shard) => own(`silver-${shard + 1}.conllu`));
  // Without silver trees the gold ones are read many more times, and would be learnt by heart.
  const silver = family ? ["--silver", ...shards] : setting({ dropout: 0.25 });
  const goldTrees = (): Sentence[] => treebanks.flatMap((path) => treesIn(inData(path)));
  const silverTrees = (): Sentence[] => shards.flatMap((path) => parseConllu(readFileSync(path, "utf8")));
  const sentences = (): string[][][] => JSON.parse(readFileSync(own("sentences.json"), "utf8"));

  return {
    teacher: () => family && !existsSync(join(work, `${family}.safetensors`)) && trainTeacher(family),

    async text() {
      if (existsSync(own("sentences.json"))) return;
      if (hasTwoScripts) {
        const [first, second] = treebanks.map((path) => treesIn(inData(path)));
        const half = givenText.flatMap((path) => readZipped(path).split("\n")).filter((_, line) => line % 2 === 0);
        writeWhole(own("other-script.txt.gz"), gzipSync(converterBetween(first, second)(half.join("\n"))));
      }
      // Only its segmenter is of use.
      train(model("splitter"), "splitter", ...gold, ...text);
      const splitter = await loadParser(model("splitter"), { onNotice() {} });
      writeWhole(own("sentences.json"), JSON.stringify(textFiles.map((path) => sentencesIn(path, splitter))));
    },

    async vectors() {
      if (existsSync(own("vectors.bin"))) return;
      const ofGold = goldTrees().map(({ words }) => words.map(({ form }) => form));
      await writeVectors(
        own("vectors.bin"),
        commonWords([...sentences().flat(), ...ofGold], VECTOR_WORDS),
        flags.transformer,
      );
    },

    async silver() {
      if (shards.every(existsSync)) return;
      const teacher = await loadParser(join(work, `${family}.safetensors`));
      const [all, known] = [sentences(), goldTrees()];
      for (const [shard, path] of shards.entries()) {
        if (existsSync(path)) continue;
        console.error(`Labelling ${path}.`);
        const given = sampleOf(all, (shard + 1) * SHARD_WORDS).slice(sampleOf(all, shard * SHARD_WORDS).length);
        const trees = [];
        for await (const tree of teacher.parseStream(given, { threads: Number(flags.threads) })) trees.push(tree);
        blankForeignLabels(trees, known);
        writeWhole(path, trees.map(formatConllu).join(""));
      }
    },

    student() {
      const options = ["--vectors", own("vectors.bin"), "--max-batches", flags.batches];
      train(model("student"), "student", ...gold, ...silver, ...options);
    },

    // Adds the second order, which is slow to train, and goes over the teacher's tags once they have been corrected.
    async final() {
      if (existsSync(model("final"))) return;
      await foldVectors(model("student"), model("folded"));
      const corrected = GRAMMARS[code] ? silverTrees() : [];
      for (const tree of corrected) correctPersons(tree, GRAMMARS[code]);
      const trees = lacksStraightQuotes ? withStraightQuotes(goldTrees()) : corrected;
      if (trees.length > 0) writeWhole(own("corrected.conllu"), trees.map(formatConllu).join(""));
      const lesson = trees.length > 0 ? ["--silver", own("corrected.conllu")] : silver;
      train(model("final"), "final", ...gold, ...lesson, "--init", model("folded"));
    },

    async clitics() {
      if (!CLITICS[code] || existsSync(own("clitics.conllu"))) return;
      const paragraphs = new Random("clitics").shuffled(textFiles.flatMap((path) => readZipped(path).split("\n")));
      const [splitter, trees] = [await loadParser(model("splitter"), { onNotice() {} }), goldTrees()];
      const tagged = trees.concat(silverTrees());
      const found = sentencesWithClitics(CLITICS[code], paragraphs, splitter, trees, tagged);
      writeWhole(own("clitics.conllu"), found.map(formatConllu).join(""));
    },

    // Learns all but the network: the segmenter, the lexicon and speller, and the rules.
    refit() {
      const verbs = beside(`verbs/${code}.txt`);
      if (existsSync(verbs)) writeWhole(own("lexicon.tsv"), lexiconOf(readFileSync(verbs, "utf8")));
      const lexicon = existsSync(verbs) ? ["--lexicon", own("lexicon.tsv")] : [];
      const clitics = CLITICS[code] ? ["--train", own("clitics.conllu"), "--set", "treebanks.shareTokens=true"] : [];
      const isOneSentence = ({ words }: Sentence): boolean =>
        !/ [.!?]+ \p{Lu}/u.test(words.map(({ form }) => form).join(" "));
      if (hasPosts) writeWhole(own("single.conllu"), goldTrees().filter(isOneSentence).map(formatConllu).join(""));
      const trees = hasPosts ? learningFrom([own("single.conllu")]) : gold;
      train(
        model("refit"),
        "refit",
        ...trees,
        ...clitics,
        ...text,
        ...lexicon,
        ...setting({ strictRules }),
        "--init",
        model("final"),
      );
    },

    async bundle() {
      const bytes = await finished(readFileSync(model("refit")), readFileSync(model("final")), goldTrees());
      writeWhole(beside(`../../models/${name}.safetensors`), bytes);
    },
  };
}

mkdirSync(work, { recursive: true });
for (const code of codes.length > 0 ? codes : Object.keys(LANGUAGES)) {
  if (!LANGUAGES[code]) throw new Error(`The languages are ${Object.keys(LANGUAGES).join(", ")}.`);
  const steps = Object.entries(stepsFor(code));
  const [first, last] = [flags.from, flags.until].map((wanted) => steps.findIndex(([name]) => name === wanted));
  if (first < 0 || last < 0)
    throw new Error(`--from and --until take one of ${steps.map(([name]) => name).join(", ")}.`);
  for (const [name, step] of steps.slice(first, last + 1)) {
    const began = performance.now();
    await step();
    console.error(`Finished the step ${name} for ${code} in ${Math.round((performance.now() - began) / 1000)} s.`);
  }
}
