// A whole run: its checks, its data, and its model, with a pruner first if that needs one.
import { RootwardError, UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import { FAMILIES } from "../models/families.ts";
import { frozenSegmenterOf, trainable } from "../models/legacy/model-file.ts";
import { prunerOf } from "../models/lists.ts";
import { areSameFrozen, isFrozen, nameOf, type TransformerDefinition } from "../models/transformer/definition.ts";
import type { Model } from "../pipeline/model-file.ts";
import { answeringAs } from "./adapt/home.ts";
import { devCaveat } from "./adapt/learnt.ts";
import { readStart, readWholeModel, withDataOf } from "./adapt/start.ts";
import { loadData } from "./data/read.ts";
import { goldSourcesOf } from "./data/treebanks.ts";
import type { TrainingHost } from "./host.ts";
import { trainModel } from "./model.ts";
import type { Run, Stage, TrainingControls, TrainingResult } from "./network.ts";
import {
  checkTrainingOptions,
  pathsOf,
  resolveSettings,
  type Settings,
  type TrainingOptions,
  type TreebankOptions,
  transformerOf,
} from "./options.ts";
import { pinnedBy, readCheckpoint } from "./run/checkpoint.ts";
import { checkFiles, checkpointPath, prunerPath } from "./run/files.ts";
import { inheritTransformer, openTransformer, withSubwords } from "./transformer.ts";

export async function train(
  host: TrainingHost,
  given: TrainingOptions,
  controls: TrainingControls = {},
): Promise<TrainingResult> {
  checkTrainingOptions(given);
  const { out, init } = given;
  const notify = (message: string): void => controls.onNotice?.(message);
  const resumed = given.resume && [out, prunerPath(out)].map(checkpointPath).find(host.exists);
  const saved = resumed && (await readCheckpoint(host, resumed, (own) => pinnedBy(own, pathsOf(given.train))));
  const pinned = saved || { set: {} };
  const { text = pinned.files?.text, lexicon = pinned.files?.lexicon } = given;
  const files = { text, lexicon, abbreviations: given.abbreviations ?? pathsOf(pinned.files?.abbreviations)[0] };
  const options = { ...given, ...files, set: { ...given.set, ...pinned.set } };

  const stored = await readStart(host, init);
  const settings = await resolveSettings(host, options, stored);
  const sources = goldSourcesOf(options, pinned.treebanks);
  const start = stored && answeringAs(stored, sources[0].name, settings.training.language);
  const needsPruner = FAMILIES[settings.model.family].needsPruner(settings.model);
  const ownPruner = needsPruner && !options.pruner ? prunerPath(out) : null;
  checkFiles(host, options, ownPruner ? [out, ownPruner] : [out]);
  if (options.pruner && !needsPruner)
    throw new UsageError("BAD_OPTION", "Only a model with `order` 2 and `loss` hinge takes a pruner.");
  [...noticesOnStart(start, options, settings, sources), ...noticesOnTreebanks(sources, settings)].forEach(notify);

  let data = await loadData(host, options, sources, settings, start?.learnt, notify);
  if (start) data = withDataOf(start, data, settings.training.refit);
  const caveat = start?.learnt && devCaveat(start.learnt, data.dev);
  if (caveat) notify(caveat);
  const transformer = start
    ? await inheritTransformer(host, start, init as string, controls)
    : await openTransformer(host, options, settings.training, controls);
  try {
    if (transformer) data = await withSubwords(data, transformer);
    const run: Run = {
      ...controls,
      host,
      options,
      pinned: { ...pinned, files },
      threads: options.threads ?? host.defaultThreads,
      data,
    };
    const stage: Stage = { name: "parser", settings, out, start, transformer, pruner: null };
    // Only the parser's checkpoint vouches for a pruner that is lying there: it names the data, settings and pruner.
    if (ownPruner && !host.exists(checkpointPath(out))) await trainPruner(run, stage, ownPruner);
    const path = options.pruner ?? ownPruner;
    const result = await trainModel(run, {
      ...stage,
      pruner: path ? await readPruner(host, path, transformer?.definition) : null,
    });
    // The warning is repeated, since it has long scrolled away when the scores appear.
    if (caveat) notify(caveat);
    return result;
  } finally {
    transformer?.close();
  }
}

/** Throws if the options ask for what the starting model cannot do. */
function* noticesOnStart(
  start: Model | null,
  options: TrainingOptions,
  { training: { refit } }: Settings,
  [first]: readonly TreebankOptions[],
): Iterable<string> {
  if (!start) {
    if (refit) throw new UsageError("BAD_OPTION", "refit needs a model to refit. Name it with `init`.");
    return;
  }
  if (!refit && frozenSegmenterOf(start.definition)) {
    const problem = "The segmenter of `init` is of format 1, which cannot be trained";
    const remedy = "To get a new one, give the model its whole treebank and set refit=true.";
    if (options.text ?? options.abbreviations)
      throw new UsageError("BAD_OPTION", `${problem} on plain text. ${remedy}`);
    yield `${problem}, so it stays as it is. ${remedy}`;
  }
  if (refit && start.provenance.data.text && !options.text)
    yield "The model keeps the words that it learnt from plain text. Give `text` again for the segmenter to learn its sentences too.";
  if (!start.learnt && first.dev === undefined) {
    const problem = "The model of `init` does not record which sentences it has learnt.";
    yield `${problem} If \`train\` has some of them, the dev scores will be too high, so give \`dev\`.`;
  }
}

function* noticesOnTreebanks(sources: readonly TreebankOptions[], { model, training }: Settings): Iterable<string> {
  if (training.treebanks.pooled) return;
  const [files, names] = [pathsOf(sources[0].train), new Set(sources.map(({ name }) => name))];
  if (names.size > 1) {
    yield FAMILIES[model.family].hasEncoder
      ? `There are ${names.size} treebanks, and the model will annotate as ${files[0] ?? "the first"} does.`
      : `There are ${names.size} treebanks, but this parser cannot tell them apart, and will mix their ways of annotating.`;
  } else if (files.length > 1 && sources[0].name === "1")
    yield `The ${count(files.length, "file")} are read as one treebank. To keep treebanks apart, name each with \`treebanks\`.`;
}

/** A pruner shares a frozen transformer. One that is being tuned or adapted would shift under it, so then it has none. */
async function trainPruner(run: Run, parser: Stage, out: string): Promise<void> {
  const { fineTune: _fineTune, transformer: name, ...options } = run.options;
  const isTuned = parser.transformer !== null && !isFrozen(parser.transformer.definition);
  const known = parser.start && prunerOf(parser.start);
  const ofStart =
    parser.start &&
    known &&
    trainable({ ...parser.start, ...known, calibrations: parser.start.calibrations.slice(0, 1), learnt: undefined });
  const start = ofStart ?? (isTuned ? null : parser.start);
  // A preset that is built around a transformer leaves too small a network to prune without it.
  const inputs = isTuned
    ? { preset: transformerOf(options) ? undefined : options.preset, set: { ...options.set, "transformer.rank": 0 } }
    : { transformer: name };
  const own = { ...options, ...inputs, order: 1, loss: "marginal" } as const;
  const { model, training } = await resolveSettings(run.host, own, start);
  const settings = { model, training: { ...training, silver: parser.settings.training.silver } };
  const transformer = isTuned ? null : parser.transformer;
  // Training leaves its prepared examples in `run`. They serve the parser too only if both read the same transformer.
  await trainModel(isTuned ? { ...run } : run, { name: "pruner", settings, out, start, transformer, pruner: null });
}

async function readPruner(host: TrainingHost, path: string, ours?: TransformerDefinition): Promise<Model> {
  const model = await readWholeModel(host, path);
  const { settings, transformer: theirs } = model.definition;
  // A model runs one transformer at most, so its pruner must share that or do without.
  if (theirs && !(ours && areSameFrozen(theirs, ours))) {
    const problem = `${path} cannot prune for this model: it reads the transformer ${nameOf(theirs.source)}.`;
    const remedy =
      "A pruner must have no transformer, or the same frozen one as the parser. Leave out `pruner` to train one.";
    throw new RootwardError("NOT_A_PRUNER", `${problem} ${remedy}`);
  }
  if (settings.order === 1 && "loss" in settings && settings.loss === "marginal") return model;
  const remedy = "Train one with `order` 1 and `loss` marginal, or leave out `pruner`.";
  throw new RootwardError("NOT_A_PRUNER", `${path} cannot prune: it is not a first-order marginal model. ${remedy}`);
}
