import * as z from "zod";
import { flag, group, size } from "../../document/setting-types.ts";
import { encoderSettings } from "../encoder/encoder.ts";
import { lemmatizerSettings } from "../lemmatizer/lemmatizer.ts";
import { secondOrderSettings } from "../second-order/settings.ts";
import { taggerSettings } from "../tagger/tagger.ts";

/** The defaults are those of the `compact` preset. docs/settings.md explains each key. */
export const biaffineSettings = z.strictObject({
  family: z.literal("biaffine"),
  order: z.literal([1, 2]).default(1),
  loss: z.enum(["marginal", "hinge"]).default("marginal"),
  ...encoderSettings.shape,
  tagger: taggerSettings,
  lemmatizer: lemmatizerSettings,
  arcs: group({ size: size(256), offsets: flag(true), linearization: flag(false), distance: flag(false) }),
  labels: group({ size: size(96), joint: flag(false) }),
  decoder: z.enum(["expected", "best"]).default("expected"),
  rules: flag(true),
  gumbel: flag(true),
  hinge: group({ labels: flag(true) }),
  ...secondOrderSettings.shape,
});
export type BiaffineSettings = z.infer<typeof biaffineSettings>;
