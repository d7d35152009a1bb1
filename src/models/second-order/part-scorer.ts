// The scorer of triples in Fonseca & Martins (2020):
//   s(h, m, r) = w · drop( λ₁ tanh(Hₕ + Rᵣ) + λ₂ tanh(Mₘ + Rᵣ) + λ₃ tanh(Hₕ + Mₘ + Rᵣ) )
import { doubles, integers } from "../../decode/small-arrays.ts";
import { createLinear } from "../../nn/linear.ts";
import { repeated, reshaped } from "../../nn/matrix.ts";
import { addTo, dropout, gatherRows, scaleRows, tripleScores } from "../../nn/operations.ts";
import { all, normal, type Parameters, uniform, within } from "../../nn/parameters.ts";
import { type Tape, type Tensor, view } from "../../nn/tape.ts";
import type { Batch } from "../encoder/batch.ts";

/** Nodes of one sentence, with an entry for each part. An `r` past the last word is ∅, which closes a side. */
export type Triples = Readonly<Record<"h" | "m" | "r", Int32Array>>;

/** The tables of one batch, from which any of its triples can be scored. */
export interface PartTables {
  readonly tape: Tape;
  readonly starts: Int32Array;
  /** H, M and R. */
  readonly roles: readonly Tensor[];
  readonly weights: Tensor;
}

export interface TripleScores {
  /** A part that was not asked for scores 0. */
  readonly values: Float64Array;
  readonly parts: readonly number[];
  /** The terms of each of the `parts`, whose sum is its score. */
  readonly terms: Tensor;
}

export type PartScorer = (tape: Tape, states: Tensor, batch: Batch) => PartTables;

export interface PartScorerOptions {
  inputs: number;
  size: number;
  dropout: number;
  /** Whether r can be ∅. It can then never be the root. */
  closes: boolean;
}

const TERMS = 3;

export function createPartScorer(
  parameters: Parameters,
  { inputs, size, dropout: rate, closes }: PartScorerOptions,
): PartScorer {
  const [asH, asM, asR] = ["h", "m", "r"].map((role) => createLinear(within(parameters, role), inputs, size));
  const w = parameters.table("w", 1, size, uniform(1 / Math.sqrt(size)));
  const lambdas = parameters.table("lambdas", 1, TERMS, all(1));
  const nothing = closes ? parameters.table("nothing", 1, inputs, normal(1 / Math.sqrt(inputs))) : null;

  /** Row TERMS · s + k is λₖ · drop(w). One mask for each sentence s lets the dropout be folded into w. */
  function foldedWeights(tape: Tape, sentences: number): Tensor {
    const [masks, terms] = [new Int32Array(TERMS * sentences), new Int32Array(TERMS * sentences)];
    for (let row = 0; row < masks.length; row++) {
      masks[row] = row / TERMS;
      terms[row] = row % TERMS;
    }
    const copies = view(w, (row) => repeated(row, masks.length));
    const column = view(lambdas, (row) => reshaped(row, TERMS, 1));
    return scaleRows(tape, dropout(tape, copies, rate, masks), gatherRows(tape, column, terms));
  }

  return (tape, states, batch) => {
    const forR = nothing ? withNothingForRoots(tape, states, nothing, batch) : states;
    const roles = [
      asH(tape, batch.drop(tape, states)),
      asM(tape, batch.drop(tape, states)),
      asR(tape, batch.drop(tape, forR)),
    ];
    return { tape, starts: batch.starts, roles, weights: foldedWeights(tape, batch.count) };
  };
}

/** The root is nobody's sibling, so v_∅ can take its row. */
function withNothingForRoots(tape: Tape, states: Tensor, vector: Tensor, { rows, count, starts }: Batch): Tensor {
  const [words, roots] = [new Int32Array(rows), new Int32Array(rows).fill(-1)];
  for (let row = 0; row < rows; row++) words[row] = row;
  for (let sentence = 0; sentence < count; sentence++) {
    words[starts[sentence]] = -1;
    roots[starts[sentence]] = 0;
  }
  return addTo(tape, gatherRows(tape, states, words), gatherRows(tape, vector, roots));
}

/** Scores the listed `parts` among the triples of a sentence. */
export function scoreTriples(
  tables: PartTables,
  sentence: number,
  { h, m, r }: Triples,
  parts: readonly number[],
): TripleScores {
  const root = tables.starts[sentence];
  const size = tables.starts[sentence + 1] - root;
  const indices = integers(4 * TERMS * parts.length);
  for (let place = 0, at = 0; place < parts.length; place++) {
    const part = parts[place];
    for (let k = 0; k < TERMS; k++) {
      indices[at++] = TERMS * sentence + k;
      indices[at++] = k === 1 ? -1 : root + h[part];
      indices[at++] = k === 0 ? -1 : root + m[part];
      indices[at++] = r[part] < size ? root + r[part] : root;
    }
  }
  const terms = tripleScores(tables.tape, tables.weights, tables.roles, indices);
  const scores = terms.value.values;
  const values = doubles(h.length);
  for (let place = 0, at = terms.value.offset; place < parts.length; place++, at += TERMS)
    values[parts[place]] = scores[at] + scores[at + 1] + scores[at + 2];
  return { values, parts, terms };
}

/** Adds to the gradient of the part at a place in `parts`. */
export function addPartGradient({ terms: { gradient } }: TripleScores, place: number, amount: number): void {
  for (let k = 0; gradient && k < TERMS; k++) gradient.values[gradient.offset + TERMS * place + k] += amount;
}
