import { allocatePacked, HADAMARD_SIZE, type Kernels, type Packed, Precision } from "./kernels.ts";
import { elementsOf, type Matrix, matrixOf, rowsOf } from "./matrix.ts";
import type { Random } from "./random.ts";
import { constant, type Tensor } from "./tape.ts";

/** Weights are an outputs × inputs matrix W that is used only in products, and so is kept packed. */
export interface Weights {
  /** The forward product x · Wᵀ reads this packed Wᵀ. */
  readonly forward: Packed;
  /** Training needs W, W packed for dy · W, and the gradient in which dyᵀ · x adds up. Otherwise this is null. */
  readonly backward: { readonly value: Matrix; readonly packed: Packed; readonly gradient: Matrix } | null;
  /** Whether `forward` was packed from rotated rows, so that inputs must go through `hadamard` too. */
  readonly rotated?: boolean;
  /** Frozen weights that pass gradients on have Wᵀ here, as weights whose forward product is dy · W. */
  readonly transposed?: Weights;
}

export interface WeightTraits {
  /** Set this if a few inputs are far larger than the rest, so that a plain int8 scale would round the rest away. */
  readonly outliers?: boolean;
  /** Set this if the product is a small part of the work, but its rounding to int8 would change many decisions. */
  readonly sensitive?: boolean;
  /** Set this for frozen weights whose input comes from parameters that are trained. */
  readonly passesGradient?: boolean;
}

export interface TableTraits {
  /** A sparse table is read only through `gatherRows`, so a step need update only the rows that were used. */
  readonly sparse?: boolean;
}

/** Draws one initial value. */
export type Initializer = (random: Random) => number;

export const all =
  (value: number): Initializer =>
  () =>
    value;
export const normal =
  (deviation: number): Initializer =>
  (random) =>
    deviation * random.normal();
export const uniform =
  (bound: number): Initializer =>
  (random) =>
    bound * (2 * random.uniform() - 1);

/**
 * A layer asks this for its parameters, under their names in the model file. A parameter without an initializer is
 * given from outside and never trained.
 */
export interface Parameters {
  /** A table is a parameter that is read as it is, such as an embedding or a bias. */
  table(name: string, rows: number, cols: number, initializer: Initializer | null, traits?: TableTraits): Tensor;
  weights(
    name: string,
    outputs: number,
    inputs: number,
    initializer: Initializer | null,
    traits?: WeightTraits,
  ): Weights;
}

export interface ParameterSpec extends WeightTraits, TableTraits {
  readonly name: string;
  readonly kind: "table" | "weights";
  readonly rows: number;
  readonly cols: number;
  readonly initializer: Initializer | null;
}

/** The values of parameters are plain data over shared memory, so any thread can build the same network on them. */
export type ParameterValues = Map<string, Tensor | Weights>;

/**
 * Lists the parameters that `build` asks for, without allocating any. Layers must not read them while being built.
 * Layers that ask for the same name share one parameter.
 */
export function declareParameters(build: (parameters: Parameters) => unknown): ParameterSpec[] {
  const specs = new Map<string, ParameterSpec>();
  const declare =
    (kind: ParameterSpec["kind"]) =>
    (name: string, rows: number, cols: number, initializer: Initializer | null, traits?: object): never => {
      specs.set(name, { name, kind, rows, cols, initializer, ...traits });
      return {} as never;
    };
  build({ table: declare("table"), weights: declare("weights") });
  return [...specs.values()];
}

export function parametersFrom(values: ParameterValues): Parameters {
  return { table: (name) => values.get(name) as Tensor, weights: (name) => values.get(name) as Weights };
}

/** Wraps the parameters so that every name lies inside `scope`. */
export function within(parameters: Parameters, scope: string): Parameters {
  return {
    table: (name, ...rest) => parameters.table(`${scope}.${name}`, ...rest),
    weights: (name, ...rest) => parameters.weights(`${scope}.${name}`, ...rest),
  };
}

/** Wraps the parameters so that they are given from outside and never trained. */
export function frozen(parameters: Parameters): Parameters {
  return {
    table: (name, rows, cols) => parameters.table(name, rows, cols, null),
    weights: (name, outputs, inputs, _initializer, traits) => parameters.weights(name, outputs, inputs, null, traits),
  };
}

/** Chooses the precision for weights that are packed without a Hadamard rotation to spread their inputs' outliers. */
export function unrotatedPrecision(
  kernels: Kernels,
  { outliers, sensitive }: WeightTraits,
  wanted: Precision,
): Precision {
  return (outliers || sensitive) && wanted === Precision.int8 ? kernels.trainingPrecision : wanted;
}

/** Packs weights that are not trained. This may overwrite `value`. */
function packFrozen(kernels: Kernels, value: Matrix, traits: WeightTraits, wanted: Precision): Weights {
  // (xH) · (WH)ᵀ = x · Wᵀ for a rotation H, and xH has no outliers (Ashkboos et al. 2024).
  const rotated = traits.outliers && wanted === Precision.int8 && value.cols % HADAMARD_SIZE === 0;
  if (rotated) kernels.hadamard(value, value);
  const precision = rotated ? wanted : unrotatedPrecision(kernels, traits, wanted);
  const forward = allocatePacked(kernels, value.cols, value.rows, precision);
  kernels.pack(forward, value, true);
  return { forward, backward: null, rotated };
}

/** Gives the values of a matrix that is stored as int8 codes with a scale for each row. */
export type Dequantizer = (codes: Int8Array, scales: Float32Array) => Float32Array;

/** Builds some layers for parsing, on only the parameters that they ask for. */
export function loadLayers<Layers>(
  kernels: Kernels,
  build: (parameters: Parameters) => Layers,
  floats: (spec: ParameterSpec) => ArrayLike<number>,
): Layers {
  return build(parametersFrom(loadParameters(kernels, declareParameters(build), floats, Precision.int8)));
}

/** Loads parameters that are not trained. A weight matrix stays in memory only in its packed form. */
export function loadParameters(
  kernels: Kernels,
  specs: readonly ParameterSpec[],
  floats: (spec: ParameterSpec, dequantize: Dequantizer) => ArrayLike<number>,
  precision: Precision,
): ParameterValues {
  const sizeOf = ({ kind, rows, cols, passesGradient }: ParameterSpec): number =>
    kind === "table" ? 0 : rows * cols * (passesGradient ? 2 : 1);
  const staging = kernels.allocate(1, Math.max(0, ...specs.map(sizeOf)));
  const factors = kernels.allocate(Math.max(0, ...specs.map(({ rows }) => rows)), 1);
  const values: ParameterValues = new Map();
  for (const spec of specs) {
    const { name, kind, rows, cols } = spec;
    const value =
      kind === "table" ? kernels.allocate(rows, cols) : matrixOf(staging.values, rows, cols, staging.offset);
    const room = elementsOf(value);
    // A loop in JavaScript would run before it is compiled, and take a tenth of the time to the first sentence.
    const given = floats(spec, (codes, scales) => {
      room.set(codes);
      elementsOf(factors).set(scales);
      kernels.outerProducts(value, rowsOf(factors, 0, rows), value, null);
      return room as Float32Array;
    });
    if (given !== room) room.set(given);
    if (kind === "table") values.set(name, constant(value));
    else if (!spec.passesGradient) values.set(name, packFrozen(kernels, value, spec, precision));
    else {
      const turned = matrixOf(staging.values, cols, rows, staging.offset + rows * cols);
      kernels.transpose(turned, value);
      const transposed = packFrozen(kernels, turned, spec, precision);
      values.set(name, { ...packFrozen(kernels, value, spec, precision), transposed });
    }
  }
  return values;
}
