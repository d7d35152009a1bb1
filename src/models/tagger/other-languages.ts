// XPOS and FEATS mean something different in each language, so a network that learns from several gives each further
// language output layers of its own. They share the tagger's hidden layers and its scores of single features, and they
// predict nothing until `answeringAs` makes one of them the tagger's.
import * as z from "zod";
import { gatherRows } from "../../nn/operations.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { labelList } from "../../text/forms/vocabulary.ts";
import type { Head } from "../component.ts";
import { batchOf, type DropoutSettings } from "../encoder/batch.ts";
import { collectClasses, type TaggerData, type TaggerSettings, tagger } from "./tagger.ts";

const otherTaggersData = z.object({
  byLanguage: z.record(z.string(), z.object({ xpos: labelList(), feats: labelList() })),
});

export interface Reads {
  settings: DropoutSettings & { tagger: TaggerSettings };
  tagger?: TaggerData;
}

/** The name that a parameter of the tagger has when it serves a further language. */
export const nameInLanguage = (name: string, language: string): string =>
  name.replace(/^tagger\.(?=(?:xpos|feats)\.(?:weight|bias)$)/, `otherTaggers.${language}.`);

const inLanguage = (parameters: Parameters, language: string): Parameters => ({
  table: (name, ...rest) => parameters.table(nameInLanguage(name, language), ...rest),
  weights: (name, ...rest) => parameters.weights(nameInLanguage(name, language), ...rest),
});

export const otherTaggers: Head<z.infer<typeof otherTaggersData>, Reads> = {
  data: otherTaggersData,

  collect({ gold }, settings) {
    const languages = [...new Set(gold.flatMap(({ language }) => language ?? []))];
    const classes = languages.map((code) => {
      const own = gold.filter(({ language }) => language === code);
      const [xpos, feats] = (["xpos", "feats"] as const).map((column) =>
        collectClasses(own.map((example) => example[column])),
      );
      return [code, { xpos, feats }];
    });
    return settings.tagger.enabled && classes.length > 0 ? { byLanguage: Object.fromEntries(classes) } : undefined;
  },

  build(parameters, inputs, { byLanguage }, { settings, tagger: shared }) {
    const taggers = Object.entries(byLanguage).map(([language, classes]) => {
      const data = { ...classes, upos: [], features: shared?.features ?? [] };
      return { language, network: tagger.build(inLanguage(parameters, language), inputs, data, { settings }) };
    });
    return {
      loss(tape, states, batch) {
        let loss = 0;
        for (const { language, network } of taggers) {
          const examples = batch.examples.filter((example) => example.language === language);
          if (examples.length === 0) continue;
          const rows = Array.from(batch.owners.keys()).filter(
            (row) => batch.examples[batch.owners[row]].language === language,
          );
          const asOwn = examples.map((example) => ({ ...example, language: undefined }));
          loss += network.loss?.(tape, gatherRows(tape, states, Int32Array.from(rows)), batchOf(asOwn, settings)) ?? 0;
        }
        return loss;
      },
      predict() {},
    };
  },
};
