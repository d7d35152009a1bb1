import * as z from "zod";
import { flag, group, size } from "../../document/setting-types.ts";
import { secondOrderSettings } from "../second-order/settings.ts";

export const parserSettings = z.strictObject({
  order: z.literal([1, 2]).default(1),
  loss: z.enum(["marginal", "hinge"]).default("marginal"),
  arcs: group({ size: size(256), offsets: flag(true), linearization: flag(false), distance: flag(false) }),
  labels: group({ size: size(96), joint: flag(false) }),
  decoder: z.enum(["expected", "best"]).default("expected"),
  gumbel: flag(true),
  hinge: group({ labels: flag(true) }),
  ...secondOrderSettings.shape,
});
export type BiaffineSettings = z.infer<typeof parserSettings> & { family: string; dropout: number };
