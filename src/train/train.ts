// A whole run: its checks, its data, and one stage or two.
import { UsageError } from "../document/errors.ts";
import { FAMILIES } from "../models/families.ts";
import { prunerOf, readWholeModel } from "./adapt/init.ts";
import { devCaveat } from "./adapt/learnt.ts";
import { REFIT_FIRST } from "./data/define.ts";
import { loadData } from "./data/read.ts";
import type { TrainingHost } from "./host.ts";
import { checkTrainingOptions, resolveSettings, type Settings, type TrainingOptions } from "./options.ts";
import { holdsAllSilver, isPooledCheckpoint } from "./run/checkpoint.ts";
import { checkFiles, checkpointPath, prunerPath } from "./run/files.ts";
import { loadPruner } from "./run/pruner.ts";
import { type Run, readCheckpoint, type TrainingControls, type TrainingResult, trainStage } from "./run/stage.ts";
import { inheritTransformer, openTransformer, withSubwords } from "./transformer.ts";

export async function train(
  host: TrainingHost,
  options: TrainingOptions,
  controls: TrainingControls = {},
): Promise<TrainingResult> {
  checkTrainingOptions(options);
  const earlier = options.init === undefined ? null : await readWholeModel(host, options.init);
  const settings = await resolveSettings(host, options, earlier);
  const needsPruner = FAMILIES[settings.model.family].needsPruner(settings.model);
  const ownPruner = needsPruner && !options.pruner ? prunerPath(options.out) : null;
  checkFiles(host, options, ownPruner ? [options.out, ownPruner] : [options.out]);
  if (options.pruner && !needsPruner) {
    throw new UsageError("BAD_OPTION", "Only a model with --order 2 and --loss hinge takes a pruner.");
  }

  const { refit } = settings.training;
  if (refit && !earlier) throw new UsageError("BAD_OPTION", "refit needs a model to refit. Name it with --init.");
  if (!refit && earlier?.segmenter?.version === 1 && (options.text ?? options.abbreviations) !== undefined) {
    const problem = "The segmenter of --init is of format 1, which learns nothing from --text or --abbreviations.";
    throw new UsageError("BAD_OPTION", `${problem} ${REFIT_FIRST}`);
  }

  // A run that pooled its files, or held all its silver data, must go on as it began.
  for (const out of [options.out, ownPruner ?? []].flat()) {
    settings.training.treebanks.pooled ||= (await readCheckpoint({ host }, out, isPooledCheckpoint)) ?? false;
    if (await readCheckpoint({ host }, out, holdsAllSilver)) settings.training.silver.maxWords = null;
  }
  const data = await loadData(host, options, settings, earlier, (message) => controls.onNotice?.(message));
  const caveat = earlier?.learnt && devCaveat(earlier.learnt, data.dev);
  if (caveat) controls.onNotice?.(caveat);
  const transformer = earlier
    ? await inheritTransformer(host, earlier, options.init as string, controls)
    : await openTransformer(host, options, settings.training, controls);
  try {
    const run = {
      ...controls,
      host,
      options,
      earlier,
      transformer,
      data: transformer ? await withSubwords(data, transformer) : data,
    };
    // Only the parser's checkpoint vouches for a pruner that is lying there: it names the data, settings and pruner.
    if (ownPruner && !host.exists(checkpointPath(options.out))) await trainPruner(run, ownPruner, settings);
    const path = options.pruner ?? ownPruner;
    const pruner = path ? await loadPruner(host, path, transformer?.definition) : null;
    const result = await trainStage(run, "parser", settings, options.out, pruner);
    // The first warning has long scrolled away when the scores appear.
    if (caveat) controls.onNotice?.(caveat);
    return result;
  } finally {
    transformer?.close();
  }
}

/** A pruner shares a frozen transformer. One that is being fine-tuned would shift under it, so then it has none. */
async function trainPruner(run: Run, out: string, { training: { silver } }: Settings): Promise<void> {
  const { fineTune, transformer, ...options } = run.options;
  const own = { ...options, order: 1, loss: "marginal", transformer: fineTune ? undefined : transformer } as const;
  const isTuned = run.transformer?.definition.fineTuned;
  const earlier = run.earlier && (prunerOf(run.earlier) ?? (isTuned ? null : run.earlier));
  const stage = { ...run, earlier, transformer: isTuned ? null : run.transformer };
  const { model, training } = await resolveSettings(run.host, own, earlier);
  await trainStage(stage, "pruner", { model, training: { ...training, silver } }, out, null);
  if (!isTuned) run.data = stage.data;
}
