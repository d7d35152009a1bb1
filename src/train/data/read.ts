// Reads and checks everything that a run learns from, before any work starts.
import { checkSentence } from "../../document/check-shape.ts";
import { printable, RootwardError } from "../../document/errors.ts";
import { locate } from "../../document/locate.ts";
import { count } from "../../document/messages.ts";
import { ERROR_COMMENT } from "../../document/passed-over.ts";
import type { Sentence } from "../../document/sentence.ts";
import { readVectors, type WordVectors } from "../../formats/vectors.ts";
import { type LexiconEntry, readAbbreviations, readLexicon } from "../../formats/word-lists.ts";
import { FAMILIES } from "../../models/families.ts";
import type { Example } from "../../models/network.ts";
import { Random } from "../../nn/random.ts";
import { wordCount } from "../../pipeline/batches.ts";
import { exampleOf, KEEPABLE_COLUMNS } from "../../pipeline/examples.ts";
import type { Model, Provenance } from "../../pipeline/model-file.ts";
import { type KnownWords, tableOf } from "../../text/forms/known-words.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import { LabelCounts } from "../../treebank/labels.ts";
import { vectorsOf } from "../adapt/init.ts";
import { notLearnt } from "../adapt/learnt.ts";
import type { TrainingHost } from "../host.ts";
import type { Settings, TrainingOptions } from "../options.ts";
import type { SurfaceData } from "../segmenter/segmenter.ts";
import { recordsSpacing, type Surface, surfaceOf, withGuessedSpacing } from "../segmenter/surface.ts";
import type { TrainingSettings } from "../settings.ts";
import { readPlainText } from "../text/plain-text.ts";
import { createInterner, forgetBlankColumns, trainingExampleOf } from "./examples.ts";
import { firstPortion, laterPortion, type SilverPortions } from "./silver.ts";
import { deferLemmas, MIN_TREEBANK_SENTENCES, noticesOf, sourcesOf, tooSmallNotice } from "./treebanks.ts";

export interface TrainingData {
  train: Example[];
  /** This is the first of the `portions`, which is all of the silver data unless that is too large to hold. */
  silver: Example[];
  portions: SilverPortions;
  dev: Example[];
  /** The dev sets of the treebanks after the first, by file. They choose nothing. */
  otherDev: { file: string; examples: Example[] }[];
  surfaces: SurfaceData;
  /** A sample of the plain text, and what all of it showed. */
  paragraphs: string[];
  knownWords: KnownWords | undefined;
  lexicon: (LexiconEntry & { file: string })[];
  vectors: WordVectors | null;
  names: Provenance["data"];
}

/** More would slow every evaluation, and take data from training, without choosing any better. */
const MAX_HELD_OUT = 2000;
const FEW_DEV_WORDS = 500;
const MAX_TYPOS_NAMED = 10;

const UNKNOWN_PAST =
  "The model of --init does not record which sentences it has learnt. If --train has some of them, the dev scores " +
  "will be too high, so give --dev.";

export const totalWords = (examples: readonly Example[]): number =>
  examples.reduce((total, example) => total + wordCount(example), 0);

export const fileName = (path: string): string => path.replace(/^.*[/\\]/, "");

export const pathsOf = (source: TrainingOptions["train"] | undefined): string[] =>
  [source].flat().filter((item) => typeof item === "string");

export async function loadData(
  host: TrainingHost,
  options: TrainingOptions,
  { model, training: settings }: Settings,
  earlier: Model | null,
  notify: (message: string) => void,
): Promise<TrainingData> {
  const family = FAMILIES[model.family];
  const surfaces = new WeakMap<Example, Surface>();
  const intern = createInterner();
  const labels = new LabelCounts<string>();

  async function* sentencesIn(source: TrainingOptions["train"], role: string | null): AsyncIterable<Sentence> {
    let passedOver = 0;
    for (const item of [source].flat()) {
      for await (const sentence of typeof item === "string" ? host.readSentences(item, options) : [item]) {
        checkSentence(sentence);
        if (sentence.comments.some((comment) => ERROR_COMMENT.test(comment))) passedOver++;
        else if (sentence.words.length > 0) yield sentence;
      }
    }
    if (role && passedOver > 0)
      notify(`Left out ${count(passedOver, "sentence")} of the ${role} data marked "# parse_error".`);
  }

  function withSurface(example: Example, sentence: Sentence): Example {
    surfaces.set(example, surfaceOf(sentence, intern));
    return example;
  }

  async function examplesIn(source: TrainingOptions["train"], role: string): Promise<Example[]> {
    const examples: Example[] = [];
    for await (const sentence of sentencesIn(source, role)) {
      if (role === "training") for (const word of sentence.words) labels.add(word, () => locate(sentence, word.id));
      examples.push(withSurface(trainingExampleOf(sentence, family.learnsSeveralRoots, intern), sentence));
    }
    return examples;
  }

  async function readSilver(source: TrainingOptions["train"]): Promise<Pick<TrainingData, "silver" | "portions">> {
    const hold = (sentence: Sentence, own = intern): Example =>
      trainingExampleOf(sentence, family.learnsSeveralRoots, own);
    const { first, ...dealt } = await firstPortion(
      sentencesIn(source, "silver"),
      settings.silver.maxWords ?? Infinity,
      (sentence) => withSurface(hold(sentence), sentence),
      (sentence) => exampleOf(sentence, KEEPABLE_COLUMNS, family.learnsSeveralRoots),
    );
    const silver = options.silver === undefined ? [] : withTrees(first, source, "silver");
    async function read(portion: number): Promise<Example[]> {
      const own = createInterner();
      const examples = await laterPortion(sentencesIn(source, null), dealt, portion, (sentence) => hold(sentence, own));
      forgetBlankColumns(examples);
      return examples;
    }
    return { silver, portions: { ...dealt, read } };
  }

  function withTrees(examples: Example[], source: TrainingOptions["train"], role: string): Example[] {
    if (examples.some(hasLabelledArc)) return examples;
    const problem = examples.length === 0 ? "has no sentences" : "has no word with both HEAD and DEPREL";
    const name = pathsOf(source).join(", ") || `The ${role} data`;
    throw new RootwardError("NO_TREES", `${name} ${problem}. The ${role} data must be annotated trees.`);
  }
  const read = async (source: TrainingOptions["train"], role: string): Promise<Example[]> =>
    withTrees(await examplesIn(source, role), source, role);

  let sources = sourcesOf(options, settings);
  let treebanks: Example[][] = [];
  for (const source of sources) treebanks.push(await examplesIn(source.train, "training"));
  const small = treebanks.findIndex((own) => own.filter(hasLabelledArc).length < MIN_TREEBANK_SENTENCES);
  const notices =
    small >= 0 && sources.length > 1
      ? [tooSmallNotice(sources[small])]
      : noticesOf(sources, settings, family.followsConventions);
  if (small >= 0) [sources, treebanks] = [[options], [treebanks.flat()]];
  const others: Example[] = [];
  const otherDev: TrainingData["otherDev"] = [];
  let train = withTrees(treebanks[0], sources[0].train, "training");
  for (const [treebank, source] of sources.slice(1).entries()) {
    const own = treebanks[treebank + 1];
    const dev = source.dev === undefined ? [] : await read(source.dev, "dev");
    for (const examples of [own, dev]) forgetBlankColumns(examples);
    for (const example of own.concat(dev)) example.treebank = treebank;
    for (const example of own) others.push(example);
    if (typeof source.dev === "string") otherDev.push({ file: source.dev, examples: dev });
  }
  notices.forEach(notify);
  labelWarnings(labels).forEach(notify);
  const partial = train
    .concat(others)
    .filter(({ heads, deprels }) => heads.includes(null) || deprels.includes(null)).length;
  if (partial > 0) notify(`Heads or labels are missing in ${count(partial, "sentence")}; learning from what is given.`);

  let dev: Example[];
  if (sources[0].dev === undefined) {
    ({ train, dev } = holdOut(train, settings, earlier?.learnt));
    notify(`No dev data was given, so ${count(dev.length, "training sentence")} will be held out.`);
    if (earlier && !earlier.learnt) notify(UNKNOWN_PAST);
    if (totalWords(dev) < FEW_DEV_WORDS) notify("Scores on so few words say little. Give --dev for a real measure.");
  } else dev = await read(sources[0].dev, "dev");
  const { silver, portions } = await readSilver(options.silver ?? []);
  if (earlier || silver.length > 0 || others.length > 0) [train, silver, dev].forEach(forgetBlankColumns);
  deferLemmas(train, others);

  function surfacesOf(examples: readonly Example[]): Surface[] {
    const own = examples.map((example) => surfaces.get(example) as Surface);
    if (recordsSpacing(own)) return own;
    if (examples === train && settings.segmenter.enabled) {
      notify("The treebank records no spacing, in # text or SpaceAfter, so the segmenter learns from a guess at it.");
    }
    return own.map(withGuessedSpacing);
  }

  const file = options.vectors;
  let vectors = earlier && vectorsOf(earlier);
  if (file) {
    const { words, ...table } = await readVectors(host.readBytes(file), { file, limit: settings.vectorLimit });
    vectors = family.prepareVectors({ ...table, words: words.map((word) => word.normalize("NFC")) }, model, notify);
  }
  const [textFiles, lexiconFiles] = [options.text, options.lexicon].map(pathsOf);
  const lexicon: TrainingData["lexicon"] = [];
  for (const file of lexiconFiles)
    for await (const entry of readLexicon(host.readText(file, options), { file })) lexicon.push({ ...entry, file });
  const abbreviations: string[] = [];
  for (const file of pathsOf(options.abbreviations))
    for await (const entry of readAbbreviations(host.readText(file, options), { file })) abbreviations.push(entry);
  if (textFiles.length > 0) notify(`Reading ${count(textFiles.length, "file")} of plain text.`);
  const { facts, paragraphs } = await readPlainText(
    textFiles,
    abbreviations,
    (file) => host.readText(file, options),
    new Random(settings.seed, "text"),
  );

  const namesOf = (kind: "text" | "lexicon", files: string[]): Partial<Provenance["data"]> => {
    const all = extended((settings.refit ? null : earlier)?.provenance.data[kind] ?? [], files.map(fileName));
    return all.length > 0 ? { [kind]: all } : {};
  };
  const names = {
    train: pathsOf(options.train).map(fileName),
    dev: pathsOf(options.dev).map(fileName)[0] ?? null,
    vectors: file ? fileName(file) : (earlier?.provenance.data.vectors ?? null),
    silver: pathsOf(options.silver).map(fileName),
    init: options.init === undefined ? null : fileName(options.init),
    ...namesOf("text", textFiles),
    ...namesOf("lexicon", lexiconFiles),
  };
  return {
    train: train.concat(others),
    silver,
    portions,
    dev,
    otherDev,
    surfaces: {
      train: surfacesOf(train).concat(settings.treebanks.shareTokens ? surfacesOf(others) : []),
      silver: surfacesOf(silver),
      dev: surfacesOf(dev),
    },
    paragraphs,
    knownWords: tableOf(facts, settings.refit ? undefined : earlier?.definition.knownWords),
    lexicon,
    vectors,
    names,
  };
}

const hasLabelledArc = ({ heads, deprels }: Example): boolean =>
  heads.some((head, word) => head !== null && deprels[word] !== null);

function labelWarnings(labels: LabelCounts<string>): string[] {
  const typos = [...labels.oddLabels()].filter(({ isTypo }) => isTypo);
  const warnings = typos.slice(0, MAX_TYPOS_NAMED).map(({ first, message }) => `${first[0]}: ${message}`);
  if (typos.length > 0)
    warnings.push(
      `The model will learn ${count(typos.length, "such label")} as written. \`rootward check\` lists every place.`,
    );
  for (const { column, size } of labels.hugeColumns()) {
    const problem = `${column} has ${count(size, "distinct value")}, and each is a class to learn, which is slow.`;
    warnings.push(`${problem} Check that the column holds ${column}, or fill it with _ if you do not need it.`);
  }
  return warnings.map((warning) => `Warning: ${printable(warning)}`);
}

/** `learnt` is the record of the model that training starts from, which would score too well on what it has seen. */
function holdOut(
  examples: Example[],
  { seed, holdOut: share, refit }: TrainingSettings,
  learnt: Uint8Array | undefined,
): Record<"train" | "dev", Example[]> {
  const scorable = examples.filter(hasLabelledArc);
  if (scorable.length < 2) {
    throw new RootwardError("TOO_FEW_TREES", "One tree is too few to hold any out. Give more, or give --dev.");
  }
  const unseen = learnt ? notLearnt(learnt, scorable) : scorable;
  // New sentences are there to be learnt, so at least half of them stay.
  const spare = refit ? unseen.length : Math.floor(unseen.length / 2);
  const size = Math.min(MAX_HELD_OUT, Math.ceil(scorable.length * share), (learnt && spare) || Infinity);
  const held = new Set(new Random(seed, "hold-out").shuffled(spare > 0 ? unseen : scorable).slice(0, size));
  return { train: examples.filter((example) => !held.has(example)), dev: [...held] };
}

/** Everything in the data that bears on the parser, and nothing about where it came from. */
export function* contentOf({ train, silver, portions, dev, vectors }: TrainingData): Iterable<string | Uint8Array> {
  if (portions.count > 1) yield `${portions.count} portions with the hash ${portions.hash}`;
  for (const examples of silver.length > 0 ? [train, dev, silver] : [train, dev]) {
    for (const { location: _location, prepared: _prepared, subwords: _subwords, ...columns } of examples)
      yield JSON.stringify(columns);
    yield "\n";
  }
  if (!vectors) return;
  yield JSON.stringify(vectors.words);
  yield new Uint8Array(vectors.values.buffer, vectors.values.byteOffset, vectors.values.byteLength);
}
