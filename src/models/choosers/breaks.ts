// Whether a capital opens a sentence or a name is more than a small treebank can teach. So where the sentence network is
// in doubt, a logistic regression over the transformer's vectors of the two tokens has most of the say.
import * as z from "zod";
import { elementsOf, type Floats, type Matrix } from "../../nn/matrix.ts";
import type { Parameters } from "../../nn/parameters.ts";
import type { TokenRun } from "../../text/segmenter/breaks.ts";
import type { BreakChooser } from "../../text/segmenter/segmenter.ts";
import type { TransformerDefinition } from "../transformer/definition.ts";
import type { TokenEncoder } from "./token-encoder.ts";

/** The network is in doubt where its log odds are nearer to zero than this, and those then keep this share of their weight. */
export const breakChooserData = z.object({ doubt: z.number().positive(), share: z.number().min(0) });
type BreakChooserData = z.infer<typeof breakChooserData>;

export const BREAK_WEIGHTS = "breakChooser.weights";

/** The transformer reads at least this many tokens on each side of a gap, and at most MAX_WINDOW in all. */
export const CONTEXT = 9;
export const MAX_WINDOW = 40;

export const breakWeights = (parameters: Parameters, { architecture }: TransformerDefinition): Matrix =>
  parameters.table(BREAK_WEIGHTS, 1, 2 * architecture.size + 2, null)?.value;

/** A gap has the first subword of the token after it, the mean of the token before it, its spacing, and a 1 for the bias. */
export function gapFeatures(before: Float32Array, after: Float32Array, isSpaced: boolean): Float32Array {
  const [features, half] = [new Float32Array(before.length + 2), before.length / 2];
  features.set(after.subarray(0, half));
  features.set(before.subarray(half), half);
  features.set([Number(isSpaced), 1], before.length);
  return features;
}

export function dot(a: Floats, b: Floats): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** Some tokens of a run from `start` on, and the doubtful gaps among them, each as the token before it. */
interface Window {
  run: number;
  start: number;
  gaps: number[];
}

/** Gaps that lie close together share a window. */
function windowsOf(odds: Float32Array, run: number, doubt: number): Window[] {
  const windows: Window[] = [];
  for (let gap = 0; gap + 1 < odds.length; gap++) {
    if (Math.abs(odds[gap]) >= doubt) continue;
    const last = windows.at(-1);
    const isNear = last && gap - last.gaps[last.gaps.length - 1] <= 2 * CONTEXT;
    if (isNear && gap + 1 + CONTEXT - last.start <= MAX_WINDOW) last.gaps.push(gap);
    else windows.push({ run, start: Math.max(0, gap + 1 - CONTEXT), gaps: [gap] });
  }
  return windows;
}

const formsIn = ({ run, start, gaps }: Window, runs: readonly TokenRun[]): string[] =>
  runs[run].forms.slice(start, gaps[gaps.length - 1] + 1 + CONTEXT);

export function createBreakChooser(
  { doubt, share }: BreakChooserData,
  weights: Matrix,
  encode: TokenEncoder,
): BreakChooser {
  return (runs, odds) => {
    const windows = odds.flatMap((own, run) => windowsOf(own, run, doubt));
    for (const [place, vectors] of encode(windows.map((window) => formsIn(window, runs))).entries()) {
      const { run, start, gaps } = windows[place];
      for (const gap of gaps) {
        const features = gapFeatures(vectors[gap - start], vectors[gap + 1 - start], runs[run].spaced[gap]);
        odds[run][gap] = share * odds[run][gap] + dot(elementsOf(weights), features);
      }
    }
  };
}
