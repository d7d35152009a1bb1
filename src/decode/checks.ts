import { RootwardError, UsageError } from "../document/errors.ts";
import type { ArcScores } from "./arc-scores.ts";
import type { SecondOrderScores } from "./part-functions.ts";
import { type SecondOrderOptions, secondOrderDefaults } from "./second-order.ts";

// Checks on the shape of what callers of the public API pass. The decoders check the scores themselves as they go.

export function checkArcs(arcs: ArcScores): ArcScores {
  const { size, values }: Partial<ArcScores> = arcs ?? {};
  if (!Number.isInteger(size) || size < 1) {
    throw badShape(`Expected { size, values }, where size is the number of words plus 1, but size is ${size}.`);
  }
  // Unlike instanceof, the tag also recognises an array made in another realm, such as a test runner's sandbox.
  if (!["Float64Array", "Float32Array"].includes(values?.[Symbol.toStringTag])) {
    throw badShape("The values must be a Float64Array or a Float32Array. Use Float64Array.from(rows.flat()).");
  }
  if (values.length !== size * size) {
    throw badShape(`A size of ${size} (the words and the root) needs ${size * size} values, not ${values.length}.`);
  }
  return arcs;
}

export function checkSecondOrderScores(scores: SecondOrderScores): void {
  if (scores?.arcs === undefined) throw badShape("Expected { arcs, sibling, grandparent }, but arcs is missing.");
  checkArcs(scores.arcs);
  for (const [name, value] of Object.entries(scores)) {
    if (name === "arcs" || value === undefined) continue;
    if (name !== "sibling" && name !== "grandparent") {
      throw badShape(`There is no part type "${name}". Use arcs, sibling and grandparent.`);
    }
    if (typeof value !== "function") throw badShape(`${name} must be a function that returns a part's score.`);
  }
}

export function checkSecondOrderOptions(options: SecondOrderOptions): void {
  const names = Object.keys(secondOrderDefaults);
  const choices = names.join(", ");
  if (typeof options !== "object" || options === null) throw badOption(`The options must be an object of ${choices}.`);
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined) throw badOption(`There is no option "${unknown}". Use ${choices}.`);

  const { maxIterations, stepSize, maxBranches } = options;
  if (maxIterations !== undefined && !(Number.isInteger(maxIterations) && maxIterations >= 1)) {
    throw badOption(`maxIterations is ${maxIterations}. Use a whole number from 1.`);
  }
  if (stepSize !== undefined && !(Number.isFinite(stepSize) && stepSize > 0)) {
    throw badOption(`stepSize is ${stepSize}. Use a positive number.`);
  }
  if (maxBranches !== undefined && maxBranches !== Infinity && !(Number.isInteger(maxBranches) && maxBranches >= 0)) {
    throw badOption(`maxBranches is ${maxBranches}. Use a whole number from 0, or Infinity.`);
  }
}

export function checkTreeCount(count: number): number {
  if (count === Infinity || (Number.isInteger(count) && count >= 1)) return count;
  throw badOption(`The number of trees is ${count}. Use a whole number from 1, or Infinity for all of them.`);
}

function badShape(message: string): RootwardError {
  return new RootwardError("DECODE_BAD_SHAPE", message);
}

function badOption(message: string): UsageError {
  return new UsageError("DECODE_BAD_OPTION", message);
}
