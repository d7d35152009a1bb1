// The steps that make one language's model. models/README.md says what each is for.
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadParser, type Parser, parseConllu, type Sentence } from "../../src/entries/index.ts";
import { examplesFor } from "./examples.ts";
import { finished } from "./finish.ts";
import { LANGUAGES, treebankName } from "./languages.ts";
import { lexiconFor } from "./lexicons.ts";
import { correctPersons, GRAMMARS } from "./persons.ts";
import { label, trainTeacher } from "./teacher.ts";
import { commonWords, converterBetween, doubtfulHalf, readZipped, sampleOf, sentencesIn, treesIn } from "./text.ts";
import { foldVectors, writeVectors } from "./vectors.ts";
import { beside, train, treebank, type Workshop, writeTrees, writeWhole } from "./workshop.ts";

const VECTOR_WORDS = 30_000;
const SHARD_WORDS = 50_000;
const RANDOM_SHARDS = 4;
/** A starting model labels this many words itself, so as not to forget, and keeps this many directions of its vectors. */
const START = { words: 1_800_000, vectorSize: 36 };

const setting = (values: object): string[] => Object.entries(values).flatMap((pair) => ["--set", pair.join("=")]);
const quietParser = (path: string): Promise<Parser> => loadParser(path, { onNotice() {} });

export function stepsFor(code: string, workshop: Workshop): Record<string, () => unknown> {
  const language = LANGUAGES[code];
  const { family, relabel, augmented, sharesTokens = false, hasTwoScripts = false } = language;
  const inData = (path: string): string => join(workshop.data, path);
  const own = (file: string): string => join(workshop.work, `${code}-${file}`);
  const model = (step: string): string => own(`${step}.safetensors`);
  function run(step: string, ...options: string[]): void {
    const names = [...(workshop.start ? [`${step}-start`] : []), `${step}-${code}`, step];
    train(workshop, model(step), names.filter((name) => existsSync(beside(`settings/${name}.json`)))[0], ...options);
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
    // The same trees in two scripts are parts of one treebank.
    ...files.flatMap((file, place) =>
      treebank(treebankName(language.treebanks[hasTwoScripts ? 0 : place]), file, { language: code }),
    ),
    ...["--dev", asLearnt(language.dev), ...setting({ "treebanks.shareTokens": sharesTokens })],
  ];

  const shardsOf = (kind: string, length: number): string[] =>
    Array.from({ length: family ? length : 0 }, (_, shard) => own(`${kind}-${shard + 1}.conllu`));
  const random = shardsOf("silver", RANDOM_SHARDS);
  const chosen = shardsOf("chosen", Math.ceil(Number(workshop.words) / SHARD_WORDS));
  const silverTrees = (shards: string[]): Sentence[] =>
    shards.flatMap((path) => parseConllu(readFileSync(path, "utf8")));

  /** The flags that give a student these shards, once the teacher's known faults have been corrected. */
  function lessonOf(shards: string[]): string[] {
    // Without silver trees the gold ones are read many more times, and would be learnt by heart.
    if (!family) return setting({ dropout: 0.25 });
    const trees = silverTrees(shards).map((tree) => relabel?.(tree) ?? tree);
    if (GRAMMARS[code]) for (const tree of trees) correctPersons(tree, GRAMMARS[code]);
    const taught =
      workshop.start && new Set(sentencesWhere(true).flatMap((own) => own.map((forms) => forms.join(" "))));
    const kept = trees.filter(({ words }) => !taught || taught.has(words.map(({ form }) => form).join(" ")));
    const lesson = writeTrees(own("lesson.conllu"), kept.concat(augmented?.(goldTrees(), trees) ?? []));
    if (!workshop.start) return treebank("lesson", lesson, { silver: true });
    // The starting model's own trees are ten times as many, so the lesson counts three times.
    return [
      ...treebank("own", own("own.conllu"), { silver: true }),
      ...treebank("lesson", lesson, { silver: true, weight: 3 }),
    ];
  }

  return {
    teacher: () => family && trainTeacher(workshop, family),

    async text() {
      if (existsSync(own("sentences.json"))) return;
      if (hasTwoScripts) {
        const [first, second] = language.treebanks.map((path) => treesIn(inData(path)));
        const half = givenText.flatMap((path) => readZipped(path).split("\n")).filter((_, line) => line % 2 === 0);
        writeWhole(own("other-script.txt.gz"), gzipSync(converterBetween(first, second)(half.join("\n"))));
      }
      // Only this model's segmenter is used, to split the plain text.
      run("splitter", ...gold(), ...text);
      const splitter = await quietParser(model("splitter"));
      const split = textFiles.map((path) => sentencesIn(path, splitter, language.wordsPerFile));
      writeWhole(own("sentences.json"), JSON.stringify(split));
    },

    async vectors() {
      if (workshop.start || existsSync(own("vectors.bin"))) return;
      const ofGold = goldTrees().map(({ words }) => words.map(({ form }) => form));
      const words = commonWords([...sentences().flat(), ...ofGold], VECTOR_WORDS);
      await writeVectors(own("vectors.bin"), words, workshop.transformer);
    },

    async silver() {
      if (!family || random.every(existsSync)) return;
      const between = sampleOf(sentences());
      await label(workshop, family, goldTrees(), random, (shard) =>
        between(shard * SHARD_WORDS, (shard + 1) * SHARD_WORDS).map(({ forms }) => forms),
      );
    },

    async student() {
      if (existsSync(model("student"))) return;
      if (!workshop.start) return run("student", ...gold(), ...lessonOf(random), "--vectors", own("vectors.bin"));
      const sample = sampleOf(sentencesWhere(false))(0, START.words).map(({ forms }) => forms);
      const trees = (await quietParser(workshop.start)).annotate(sample);
      for (const word of trees.flatMap(({ words }) => words)) word.lemma = null;
      writeTrees(own("own.conllu"), trees);
      copyFileSync(workshop.start, model("student"));
    },

    async chosen() {
      if (!family || chosen.every(existsSync)) return;
      const [between, student] = [sampleOf(sentences()), await quietParser(model("student"))];
      const startOf = (shard: number): number => (RANDOM_SHARDS + 2 * shard) * SHARD_WORDS;
      await label(workshop, family, goldTrees(), chosen, (shard) =>
        doubtfulHalf(between(startOf(shard), startOf(shard + 1)), student),
      );
    },

    async senior() {
      if (!family || existsSync(model("senior"))) return;
      // A network needs time to get used to narrower vectors.
      if (workshop.start) await foldVectors(model("student"), model("narrowed"), START.vectorSize);
      const start = ["--init", model(workshop.start ? "narrowed" : "student"), "--max-batches", workshop.batches];
      run("senior", ...gold(), ...lessonOf([...random, ...chosen]), ...start);
    },

    // Adds the second order, which is slow to train.
    async final() {
      if (existsSync(model("final"))) return;
      if (!workshop.start) await foldVectors(model(family ? "senior" : "student"), model("folded"));
      run(
        "final",
        ...gold(),
        ...lessonOf([...random, ...chosen]),
        "--init",
        model(workshop.start ? "senior" : "folded"),
      );
    },

    // Learns all but the network: the segmenter, the lemmatizer and the rules.
    refit() {
      const lexicon = lexiconFor(code, workshop.data, workshop.wordnet);
      const examples = examplesFor(code);
      const isOneSentence = ({ words }: Sentence): boolean =>
        !/ [.!?]+ \p{Lu}/u.test(words.map(({ form }) => form).join(" "));
      run(
        "refit",
        ...gold(language.hasPosts ? [writeTrees(own("single.conllu"), goldTrees().filter(isOneSentence))] : undefined),
        ...(examples.length > 0
          ? treebank(treebankName(language.treebanks[0]), writeTrees(own("examples.conllu"), examples))
          : []),
        ...(lexicon ? ["--lexicon", writeWhole(own("lexicon.tsv"), lexicon)] : []),
        ...[...text, "--init", model("final")],
      );
    },

    bundle() {
      const bytes = finished(readFileSync(model("refit")), language.maxBytes ?? 6_000_000);
      writeWhole(beside(`../../models/${language.name}.safetensors`), bytes);
    },
  };
}
