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
import type { SubwordSplitter } from "../../models/transformer/subwords.ts";
import { Random } from "../../nn/random.ts";
import { totalWords } from "../../pipeline/batches.ts";
import type { Provenance } from "../../pipeline/model-file.ts";
import { type KnownWords, tableOf } from "../../text/forms/known-words.ts";
import { LabelCounts } from "../../treebank/labels.ts";
import type { TrainingHost } from "../host.ts";
import {
  fileName,
  pathsOf,
  type Settings,
  type TrainingOptions,
  type TreebankOptions,
  type Trees,
} from "../options.ts";
import { recordsSpacing, type Surface, surfaceOf, withGuessedSpacing } from "../segmenter/surface.ts";
import { readPlainText } from "../text/plain-text.ts";
import { readEntities, withEntities } from "./entities.ts";
import { createInterner, forgetBlankColumns, hasLabelledArc, trainingExampleOf } from "./examples.ts";
import { holdOut } from "./hold-out.ts";
import { firstPortion, laterPortion, type SilverPortions } from "./silver.ts";
import { copiesAt, deferLemmas, foreignTreebanks } from "./treebanks.ts";

export interface TrainingData {
  train: Example[];
  /** The names of the treebanks after the first, by which an example's `treebank` counts. */
  treebanks: readonly string[];
  /** This is the first of the `portions`, which is all of the silver data unless that is too large to hold. */
  silver: Example[];
  portions: SilverPortions;
  dev: Example[];
  /** The dev sets of the further treebanks. They are scored at the end, and by default take no part in choosing the weights. */
  otherDev: { name: string; examples: Example[] }[];
  surfaces: Record<"train" | "silver" | "dev", readonly Surface[]>;
  /** A sample of the plain text, and what all of it showed. */
  paragraphs: string[];
  knownWords: KnownWords;
  lexicon: (LexiconEntry & { file: string })[];
  vectors: WordVectors | null;
  names: Provenance["data"];
  /** A run with a transformer has this, for the sentences that it rewrites. */
  subwordsOf?: SubwordSplitter;
}

const FEW_DEV_WORDS = 500;
const MAX_TYPOS_NAMED = 10;

/** `sources` are the gold treebanks. `learnt` is the record of the sentences that the starting model already knows. */
export async function loadData(
  host: TrainingHost,
  options: TrainingOptions,
  sources: readonly TreebankOptions[],
  { model, training: settings }: Settings,
  learnt: Uint8Array | undefined,
  notify: (message: string) => void,
): Promise<TrainingData> {
  const family = FAMILIES[model.family];
  const surfaces = new WeakMap<Example, Surface>();
  const intern = createInterner();
  const labels = new LabelCounts<string>();
  const foreign = foreignTreebanks(options, sources[0], settings, notify);
  const foreignSentences = new WeakSet<Sentence>();

  /** Sentences that an earlier parse passed over are left out. Without a `role`, the user has already been told so. */
  async function* sentencesIn(source: Trees, role: string | null, isForeign: boolean): AsyncIterable<Sentence> {
    let passedOver = 0;
    for (const item of [source].flat()) {
      for await (const sentence of typeof item === "string" ? host.readSentences(item, options) : [item]) {
        checkSentence(sentence);
        if (isForeign) foreignSentences.add(sentence);
        if (sentence.comments.some((comment) => ERROR_COMMENT.test(comment))) passedOver++;
        else if (sentence.words.length > 0) yield sentence;
      }
    }
    if (role && passedOver > 0)
      notify(`Left out ${count(passedOver, "sentence")} of the ${role} data marked "# parse_error".`);
  }

  function exampleOf(sentence: Sentence, own = intern): Example {
    const example = trainingExampleOf(sentence, family.learnsSeveralRoots, own);
    return foreignSentences.has(sentence) ? { ...example, lemmas: undefined } : example;
  }
  function withSurface(sentence: Sentence): Example {
    const example = exampleOf(sentence);
    if (!foreignSentences.has(sentence)) surfaces.set(example, surfaceOf(sentence, intern));
    return example;
  }

  async function read(source: Trees, role: "training" | "dev", isForeign = false): Promise<Example[]> {
    const examples: Example[] = [];
    for await (const sentence of sentencesIn(source, role, isForeign)) {
      if (role === "training") for (const word of sentence.words) labels.add(word, () => locate(sentence, word.id));
      examples.push(withSurface(sentence));
    }
    return withTrees(examples, pathsOf(source), role);
  }

  async function readTagged(files: TreebankOptions["entities"]): Promise<Example[]> {
    const parts: Example[][] = [];
    for (const file of pathsOf(files)) parts.push(await readEntities(file, host.readText(file, options), intern));
    return parts.flat();
  }

  const names = [...new Set(sources.map(({ name }) => name))].slice(0, settings.treebanks.pooled ? 1 : undefined);
  let [train, dev, others, entities, devEntities]: Example[][] = [[], [], [], [], []];
  const otherDev: TrainingData["otherDev"] = [];
  for (const source of sources) {
    const [own, ownDev] = [
      await read(source.train, "training", foreign.includes(source)),
      source.dev === undefined ? [] : await read(source.dev, "dev", foreign.includes(source)),
    ];
    if ((source.weight ?? 1) !== 1) for (const example of own) example.weight = source.weight;
    const [treebank, language] = [names.indexOf(source.name) - 1, foreign.includes(source) && source.language];
    const [tagged, taggedDev] = [await readTagged(source.entities), await readTagged(source.devEntities)];
    for (const example of own.concat(ownDev, tagged, taggedDev))
      Object.assign(example, treebank >= 0 && { treebank }, language && { language });
    entities = entities.concat(tagged);
    if (treebank < 0) {
      [train, dev, devEntities] = [train.concat(own), dev.concat(ownDev), devEntities.concat(taggedDev)];
      continue;
    }
    for (const examples of [own, ownDev]) forgetBlankColumns(examples);
    // Only the first treebank's language has its XPOS and FEATS predicted.
    for (const { xpos, feats } of language ? ownDev : []) for (const column of [xpos, feats]) column.fill(null);
    const examples = withEntities(ownDev, taggedDev);
    if (examples.length > 0) otherDev.push({ name: pathsOf(source.dev)[0] ?? source.name, examples });
    others = others.concat(own);
  }
  labelWarnings(labels).forEach(notify);
  const partial = train.concat(others).filter(({ heads, deprels }) => heads.includes(null) || deprels.includes(null));
  if (partial.length > 0)
    notify(`Heads or labels are missing in ${count(partial.length, "sentence")}; learning from what is given.`);

  if (dev.length === 0) {
    ({ train, dev } = holdOut(train, settings, learnt));
    notify(`No dev data was given, so ${count(dev.length, "training sentence")} will be held out.`);
    if (totalWords(dev) < FEW_DEV_WORDS) notify("Scores on so few words say little. Give `dev` for a real measure.");
  }

  const silverSources: TreebankOptions[] = [
    ...(options.silver === undefined ? [] : [{ name: "silver", train: options.silver }]),
    ...(options.treebanks ?? []).filter(({ silver }) => silver),
  ];
  const silverPaths = silverSources.flatMap((source) => pathsOf(source.train));
  async function* silverSentences(role: string | null): AsyncIterable<Sentence> {
    let place = 0;
    for (const source of silverSources) {
      for await (const sentence of sentencesIn(source.train, role, foreign.includes(source)))
        for (let copies = copiesAt(place++, source.weight); copies > 0; copies--) yield sentence;
    }
  }
  const check = (sentence: Sentence): unknown => exampleOf(sentence, (text) => text);
  const { first: silver, ...dealt } = await firstPortion(
    silverSentences("silver"),
    settings.silver.maxWords ?? Infinity,
    withSurface,
    check,
  );
  if (silverSources.length > 0) withTrees(silver, silverPaths, "silver");
  async function readPortion(portion: number): Promise<Example[]> {
    const own = createInterner();
    const examples = await laterPortion(silverSentences(null), dealt, portion, (sentence) => exampleOf(sentence, own));
    forgetBlankColumns(examples);
    return examples;
  }

  if (options.init !== undefined || silver.length > 0 || others.length > 0)
    [train, silver, dev].forEach(forgetBlankColumns);
  deferLemmas(train, others);

  function surfacesOf(examples: readonly Example[]): Surface[] {
    const own = examples.flatMap((example) => surfaces.get(example) ?? []);
    if (recordsSpacing(own)) return own;
    if (examples === train && settings.segmenter.enabled)
      notify("The treebank records no spacing, in # text or SpaceAfter, so the segmenter learns from a guess at it.");
    return own.map(withGuessedSpacing);
  }

  const file = options.vectors;
  let vectors: WordVectors | null = null;
  if (file) {
    const { words, ...table } = await readVectors(host.readBytes(file), { file, limit: settings.vectorLimit });
    vectors = family.prepareVectors({ ...table, words: words.map((word) => word.normalize("NFC")) }, model, notify);
  }
  const namesOf = (paths: readonly string[]): string[] | undefined =>
    paths.length > 0 ? paths.map(fileName) : undefined;
  return {
    train: withEntities(train.concat(others), entities),
    treebanks: names.slice(1),
    silver,
    portions: { ...dealt, read: readPortion },
    dev: withEntities(dev, devEntities).concat(
      ...(settings.treebanks.chooseOnAll ? otherDev : []).map(({ examples }) => examples),
    ),
    otherDev,
    surfaces: {
      train: surfacesOf(train).concat(settings.treebanks.shareTokens ? surfacesOf(others) : []),
      silver: surfacesOf(silver),
      dev: surfacesOf(dev),
    },
    ...(await readWordLists(host, options, settings.seed, notify)),
    vectors,
    names: {
      train: sources.flatMap((source) => pathsOf(source.train)).map(fileName),
      dev: pathsOf(sources[0].dev).map(fileName)[0] ?? null,
      vectors: file ? fileName(file) : null,
      silver: silverPaths.map(fileName),
      init: options.init === undefined ? null : fileName(options.init),
      text: namesOf(pathsOf(options.text)),
      lexicon: namesOf(pathsOf(options.lexicon)),
      entities: namesOf(sources.flatMap((source) => pathsOf(source.entities))),
      treebanks: options.treebanks?.map(({ name, language = null, weight = 1 }) => ({ name, language, weight })),
    },
  };
}

async function readWordLists(
  host: TrainingHost,
  options: TrainingOptions,
  seed: number,
  notify: (message: string) => void,
): Promise<Pick<TrainingData, "lexicon" | "paragraphs" | "knownWords">> {
  const readText = (file: string): AsyncIterable<string> => host.readText(file, options);
  const lexicon: TrainingData["lexicon"] = [];
  for (const file of pathsOf(options.lexicon))
    for await (const entry of readLexicon(readText(file), { file })) lexicon.push({ ...entry, file });
  const abbreviations: string[] = [];
  for (const file of pathsOf(options.abbreviations))
    for await (const entry of readAbbreviations(readText(file), { file })) abbreviations.push(entry);
  const textFiles = pathsOf(options.text);
  if (textFiles.length > 0) notify(`Reading ${count(textFiles.length, "file")} of plain text.`);
  const { facts, paragraphs } = await readPlainText(textFiles, abbreviations, readText, new Random(seed, "text"));
  return { lexicon, paragraphs, knownWords: tableOf(facts) };
}

function withTrees(examples: Example[], paths: readonly string[], role: string): Example[] {
  if (examples.some(hasLabelledArc)) return examples;
  const problem = examples.length === 0 ? "has no sentences" : "has no word with both HEAD and DEPREL";
  const name = paths.join(", ") || `The ${role} data`;
  throw new RootwardError("NO_TREES", `${name} ${problem}. The ${role} data must be annotated trees.`);
}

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
