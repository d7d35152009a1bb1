/** The kernels compute in float32. The tests' reference kernels use float64, so that gradients can be checked. */
export type Floats = Float32Array | Float64Array;

/**
 * A view of numbers: element (row, col) is `values[offset + row * stride + col]`.
 * It is plain data, so a matrix in shared memory can be posted to another thread.
 */
export interface Matrix {
  readonly values: Floats;
  readonly offset: number;
  readonly rows: number;
  readonly cols: number;
  readonly stride: number;
}

/**
 * V8 keeps a whole number such as 2 ** 17 as a double. One of those in one matrix would turn that field of all matrices
 * into a boxed double, and their indices into floating-point sums. So the sizes are made integers here.
 */
export function matrixOf(values: Floats, rows: number, cols: number, offset = 0): Matrix {
  return { values, offset: offset | 0, rows: rows | 0, cols: cols | 0, stride: cols | 0 };
}

export function rowsOf({ values, offset, cols, stride }: Matrix, first: number, rows: number): Matrix {
  return { values, offset: offset + first * stride, rows, cols, stride };
}

export function columnsOf({ values, offset, rows, stride }: Matrix, first: number, cols: number): Matrix {
  return { values, offset: offset + first, rows, cols, stride };
}

/** Views the first row `rows` times over. Reading the view broadcasts that row, and adding into it sums the rows. */
export function repeated({ values, offset, cols }: Matrix, rows: number): Matrix {
  return { values, offset, rows, cols, stride: 0 };
}

export function reshaped(matrix: Matrix, rows: number, cols: number): Matrix {
  if (rows * cols !== lengthOf(matrix)) throw new RangeError("Reshaping must keep the number of elements.");
  return matrixOf(matrix.values, rows, cols, matrix.offset);
}

/** Views the elements of a matrix that has no gaps between its rows as one flat array. */
export function elementsOf(matrix: Matrix): Floats {
  return matrix.values.subarray(matrix.offset, matrix.offset + lengthOf(matrix));
}

export function rowOf({ values, offset, cols, stride }: Matrix, row: number): Floats {
  return values.subarray(offset + row * stride, offset + row * stride + cols);
}

/** Returns the index of element (row, col) in `matrix.values`. */
export function indexOf(matrix: Matrix, row: number, col: number): number {
  return matrix.offset + row * matrix.stride + col;
}

function lengthOf({ rows, cols, stride }: Matrix): number {
  if (stride !== cols && rows > 1) throw new RangeError("The matrix has gaps between its rows.");
  return rows * cols;
}
