// The scorer of triples in Fonseca & Martins (2020):
//   s(h, m, r) = w · drop( λ₁ tanh(Hₕ + Rᵣ) + λ₂ tanh(Mₘ + Rᵣ) + λ₃ tanh(Hₕ + Mₘ + Rᵣ) )
import { createLinear } from "../../nn/linear.ts";
import { elementsOf, repeated, reshaped } from "../../nn/matrix.ts";
import { add, dropout, gatherRows, scaleRows, tripleScores } from "../../nn/operations.ts";
import { all, normal, type Parameters, uniform, within } from "../../nn/parameters.ts";
import { type Tape, type Tensor, view } from "../../nn/tape.ts";
import type { Batch } from "../encoder/batch.ts";

/** Nodes of one sentence, with an entry for each part. An `r` past the last word is ∅, which closes a side. */
export type Triples = Readonly<Record<"h" | "m" | "r", Int32Array>>;

export interface TripleScores {
  readonly values: Float64Array;
  addGradient(part: number, amount: number): void;
}

export type PartScorer = (
  tape: Tape,
  states: Tensor,
  batch: Batch,
) => (sentence: number, triples: Triples) => TripleScores;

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
    const rows = Int32Array.from({ length: TERMS * sentences }, (_, row) => row);
    const masks = rows.map((row) => row / TERMS);
    const terms = rows.map((row) => row % TERMS);
    const copies = view(w, (row) => repeated(row, rows.length));
    const column = view(lambdas, (row) => reshaped(row, TERMS, 1));
    return scaleRows(tape, dropout(tape, copies, rate, masks), gatherRows(tape, column, terms));
  }

  /** The root is nobody's sibling, so v_∅ can take its row. */
  function withNothingForRoots(tape: Tape, states: Tensor, vector: Tensor, { forms }: Batch): Tensor {
    const words = Int32Array.from(forms.map((form, row) => (form === null ? -1 : row)));
    const roots = words.map((row) => (row < 0 ? 0 : -1));
    return add(tape, gatherRows(tape, states, words), gatherRows(tape, vector, roots));
  }

  return (tape, states, batch) => {
    const forR = nothing ? withNothingForRoots(tape, states, nothing, batch) : states;
    const tables = [
      asH(tape, batch.drop(tape, states)),
      asM(tape, batch.drop(tape, states)),
      asR(tape, batch.drop(tape, forR)),
    ];
    const weights = foldedWeights(tape, batch.count);

    return (sentence, { h, m, r }) => {
      const [root, end] = [batch.starts[sentence], batch.starts[sentence + 1]];
      const terms = new Int32Array(4 * TERMS * h.length);
      for (let part = 0, at = 0; part < h.length; part++) {
        for (let k = 0; k < TERMS; k++) {
          terms[at++] = TERMS * sentence + k;
          terms[at++] = k === 1 ? -1 : root + h[part];
          terms[at++] = k === 0 ? -1 : root + m[part];
          terms[at++] = root + r[part] < end ? root + r[part] : root;
        }
      }
      const { value, gradient } = tripleScores(tape, weights, tables, terms);
      const scores = elementsOf(value);
      const values = new Float64Array(h.length);
      for (let part = 0; part < h.length; part++) {
        for (let k = 0; k < TERMS; k++) values[part] += scores[TERMS * part + k];
      }
      return {
        values,
        addGradient(part, amount) {
          for (let k = 0; gradient && k < TERMS; k++) gradient.values[gradient.offset + TERMS * part + k] += amount;
        },
      };
    };
  };
}
