// The steps that make one language's model. models/README.md says what each is for.
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadParser, type Parser, parseConllu, type Sentence } from "../../src/entries/index.ts";
import { Random } from "../../src/nn/random.ts";
import { CLITICS, sentencesWithClitics } from "./clitics.ts";
import { finished } from "./finish.ts";
import { beside, type Job, train, writeTrees, writeWhole } from "./job.ts";
import { LANGUAGES } from "./languages.ts";
import { lexiconFor } from "./lexicons.ts";
import { correctPersons, GRAMMARS } from "./persons.ts";
import { label, trainTeacher } from "./teacher.ts";
import { commonWords, converterBetween, doubtfulHalf, readZipped, sampleOf, sentencesIn, treesIn } from "./text.ts";
import { foldVectors, writeVectors } from "./vectors.ts";

const VECTOR_WORDS = 30_000;
const SHARD_WORDS = 50_000;
const RANDOM_SHARDS = 4;
/** An earlier model labels so many words itself, so as not to forget, and keeps so many directions of its vectors. */
const START = { words: 1_800_000, vectorSize: 36 };

const setting = (values: object): string[] => Object.entries(values).flatMap((pair) => ["--set", pair.join("=")]);
const quietParser = (path: string): Promise<Parser> => loadParser(path, { onNotice() {} });

export function stepsFor(code: string, job: Job): Record<string, () => unknown> {
  const language = LANGUAGES[code];
  const { family, relabel, retyped, sharesTokens = false, hasTwoScripts = false } = language;
  const inData = (path: string): string => join(job.data, path);
  const own = (file: string): string => join(job.work, `${code}-${file}`);
  const model = (step: string): string => own(`${step}.safetensors`);
  function run(step: string, ...options: string[]): void {
    const names = [...(job.start ? [`${step}-start`] : []), `${step}-${code}`, step];
    train(job, model(step), names.filter((name) => existsSync(beside(`settings/${name}.json`)))[0], ...options);
  }

  const givenText = [...(language.moreText ?? []), `languages/${code}/text`].map(inData).flatMap((folder) =>
    readdirSync(folder)
      .sort()
      .map((file) => join(folder, file)),
  );
  const textFiles = hasTwoScripts ? [...givenText, own("other-script.txt.gz")] : givenText;
  const list = beside(`abbreviations/${code}.txt`);
  const text = ["--text", ...textFiles, ...(existsSync(list) ? ["--abbreviations", list] : [])];
  const sentences = (): string[][][] => JSON.parse(readFileSync(own("sentences.json"), "utf8"));
  const sentencesWhere = (isTaught: boolean): string[][][] =>
    sentences().filter((_, file) => (language.taught?.test(textFiles[file]) ?? true) === isTaught);

  const goldTrees = (): Sentence[] => language.treebanks.flatMap((path) => treesIn(inData(path)));
  const asLearnt = (path: string): string =>
    relabel ? writeTrees(own(path.replace(/.*\/|\.gz$/g, "")), treesIn(inData(path)).map(relabel)) : inData(path);
  const gold = (files = language.treebanks.map(asLearnt)): string[] => [
    ...["--train", ...files, "--dev", asLearnt(language.dev)],
    ...setting({ language: code, "treebanks.shareTokens": sharesTokens, "treebanks.pooled": hasTwoScripts }),
  ];

  const shardsOf = (kind: string, length: number): string[] =>
    Array.from({ length: family ? length : 0 }, (_, shard) => own(`${kind}-${shard + 1}.conllu`));
  const random = shardsOf("silver", RANDOM_SHARDS);
  const chosen = shardsOf("chosen", Math.ceil(Number(job.words) / SHARD_WORDS));
  const silverTrees = (shards: string[]): Sentence[] =>
    shards.flatMap((path) => parseConllu(readFileSync(path, "utf8")));

  /** The flags that give a student these shards, once the teacher's known faults have been corrected. */
  function lessonOf(shards: string[]): string[] {
    // Without silver trees the gold ones are read many more times, and would be learnt by heart.
    if (!family) return setting({ dropout: 0.25 });
    const trees = silverTrees(shards).map((tree) => relabel?.(tree) ?? tree);
    if (GRAMMARS[code]) for (const tree of trees) correctPersons(tree, GRAMMARS[code]);
    const taught = job.start && new Set(sentencesWhere(true).flatMap((own) => own.map((forms) => forms.join(" "))));
    const kept = trees.filter(({ words }) => !taught || taught.has(words.map(({ form }) => form).join(" ")));
    const lesson = writeTrees(own("lesson.conllu"), kept.concat(retyped?.(goldTrees(), trees) ?? []));
    // The earlier model's own trees are ten times as many, so the lesson is given three times.
    return ["--silver", ...(job.start ? [own("own.conllu"), lesson, lesson] : []), lesson];
  }

  return {
    teacher: () => family && trainTeacher(job, family),

    async text() {
      if (existsSync(own("sentences.json"))) return;
      if (hasTwoScripts) {
        const [first, second] = language.treebanks.map((path) => treesIn(inData(path)));
        const half = givenText.flatMap((path) => readZipped(path).split("\n")).filter((_, line) => line % 2 === 0);
        writeWhole(own("other-script.txt.gz"), gzipSync(converterBetween(first, second)(half.join("\n"))));
      }
      // Only its segmenter is of use.
      run("splitter", ...gold(), ...text);
      const splitter = await quietParser(model("splitter"));
      const split = textFiles.map((path) => sentencesIn(path, splitter, language.wordsPerFile));
      writeWhole(own("sentences.json"), JSON.stringify(split));
    },

    async vectors() {
      if (job.start || existsSync(own("vectors.bin"))) return;
      const ofGold = goldTrees().map(({ words }) => words.map(({ form }) => form));
      const words = commonWords([...sentences().flat(), ...ofGold], VECTOR_WORDS);
      await writeVectors(own("vectors.bin"), words, job.transformer);
    },

    async silver() {
      if (!family || random.every(existsSync)) return;
      const between = sampleOf(sentences());
      await label(job, family, goldTrees(), random, (shard) =>
        between(shard * SHARD_WORDS, (shard + 1) * SHARD_WORDS).map(({ forms }) => forms),
      );
    },

    async student() {
      if (existsSync(model("student"))) return;
      if (!job.start) return run("student", ...gold(), ...lessonOf(random), "--vectors", own("vectors.bin"));
      const sample = sampleOf(sentencesWhere(false))(0, START.words).map(({ forms }) => forms);
      const trees = (await quietParser(job.start)).annotate(sample);
      for (const word of trees.flatMap(({ words }) => words)) word.lemma = null;
      writeTrees(own("own.conllu"), trees);
      copyFileSync(job.start, model("student"));
    },

    async chosen() {
      if (!family || chosen.every(existsSync)) return;
      const [between, student] = [sampleOf(sentences()), await quietParser(model("student"))];
      const startOf = (shard: number): number => (RANDOM_SHARDS + 2 * shard) * SHARD_WORDS;
      await label(job, family, goldTrees(), chosen, (shard) =>
        doubtfulHalf(between(startOf(shard), startOf(shard + 1)), student),
      );
    },

    async senior() {
      if (!family || existsSync(model("senior"))) return;
      // A network needs time to get used to narrower vectors.
      if (job.start) await foldVectors(model("student"), model("narrowed"), START.vectorSize);
      const start = ["--init", model(job.start ? "narrowed" : "student"), "--max-batches", job.batches];
      run("senior", ...gold(), ...lessonOf([...random, ...chosen]), ...start);
    },

    // Adds the second order, which is slow to train.
    async final() {
      if (existsSync(model("final"))) return;
      if (!job.start) await foldVectors(model(family ? "senior" : "student"), model("folded"));
      run("final", ...gold(), ...lessonOf([...random, ...chosen]), "--init", model(job.start ? "senior" : "folded"));
    },

    async clitics() {
      if (!CLITICS[code] || existsSync(own("clitics.conllu"))) return;
      const paragraphs = new Random("clitics").shuffled(textFiles.flatMap((path) => readZipped(path).split("\n")));
      const [splitter, trees] = [await quietParser(model("splitter")), goldTrees()];
      const tagged = trees.concat(silverTrees([...random, ...chosen]));
      writeTrees(own("clitics.conllu"), sentencesWithClitics(CLITICS[code], paragraphs, splitter, trees, tagged));
    },

    // Learns all but the network: the segmenter, the lexicon and speller, and the rules.
    refit() {
      const lexicon = lexiconFor(code, job.wordnet, () => new Set(sentences().flat(2)));
      const isOneSentence = ({ words }: Sentence): boolean =>
        !/ [.!?]+ \p{Lu}/u.test(words.map(({ form }) => form).join(" "));
      run(
        "refit",
        ...gold(language.hasPosts ? [writeTrees(own("single.conllu"), goldTrees().filter(isOneSentence))] : undefined),
        ...(CLITICS[code] ? ["--train", own("clitics.conllu"), "--set", "treebanks.shareTokens=true"] : []),
        ...(lexicon ? ["--lexicon", writeWhole(own("lexicon.tsv"), lexicon)] : []),
        ...[...text, "--init", model("final")],
      );
    },

    async bundle() {
      const [refitted, before] = ["refit", "final"].map((step) => readFileSync(model(step)));
      const bytes = await finished(refitted, before, goldTrees(), language.maxBytes ?? 5_000_000);
      writeWhole(beside(`../../models/${language.name}.safetensors`), bytes);
    },
  };
}
