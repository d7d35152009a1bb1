import { count } from "../../document/messages.ts";
import { readVectors, type WordVectors } from "../../formats/vectors.ts";
import { type LexiconEntry, readAbbreviations, readLexicon } from "../../formats/word-lists.ts";
import { totalWords } from "../../models/batches.ts";
import { FAMILIES } from "../../models/families.ts";
import type { Example } from "../../models/network.ts";
import type { SubwordSplitter } from "../../models/transformer/subwords.ts";
import { Random } from "../../nn/random.ts";
import type { Provenance } from "../../pipeline/model-file.ts";
import { type KnownWords, tableOf } from "../../text/forms/known-words.ts";
import type { TrainingHost } from "../host.ts";
import { fileName, pathsOf, type Settings, type TrainingOptions, type TreebankOptions } from "../options.ts";
import { recordsSpacing, type Surface, withGuessedSpacing } from "../segmenter/surface.ts";
import { readPlainText } from "../text/plain-text.ts";
import { withEntities } from "./entities.ts";
import { forgetBlankColumns } from "./examples.ts";
import { type DevSet, readGold } from "./gold.ts";
import { holdOut } from "./hold-out.ts";
import { readSilver, type SilverPortions } from "./silver.ts";
import { deferLemmas, foreignTreebanks } from "./treebanks.ts";
import { createTreeReader } from "./trees.ts";

export interface TrainingData {
  train: Example[];
  /** The names of the treebanks after the first, by which an example's `treebank` counts. */
  treebanks: readonly string[];
  /** This is the first of the `portions`, which is all of the silver data unless that is too large to hold. */
  silver: Example[];
  portions: SilverPortions;
  dev: Example[];
  /** The dev sets of the further treebanks. They are scored at the end, and by default take no part in choosing the weights. */
  otherDev: DevSet[];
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
  const foreign = foreignTreebanks(options, sources[0], settings, notify);
  const readsEntities = "recognizer" in model && !settings.refit && (model.recognizer as { weight: number }).weight > 0;
  const learns = { severalRoots: family.learnsSeveralRoots, readsEntities, strictRules: settings.strictRules };
  const reader = createTreeReader(host, options, foreign, learns, notify);
  const names = [...new Set(sources.map(({ name }) => name))].slice(0, settings.treebanks.pooled ? 1 : undefined);
  const { others, otherDev, entities, devEntities, ...first } = await readGold(reader, sources, names, notify);
  let { train, dev } = first;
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
  const { silver, portions } = await readSilver(reader, silverSources, settings.silver);

  if (options.init !== undefined || silver.length > 0 || others.length > 0)
    [train, silver, dev].forEach(forgetBlankColumns);
  deferLemmas(train, others);

  function surfacesOf(examples: readonly Example[]): Surface[] {
    const own = examples.flatMap((example) => reader.surfaces.get(example) ?? []);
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
    portions,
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

export async function readWordLists(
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
