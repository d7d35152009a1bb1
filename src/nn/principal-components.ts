// Principal component analysis, in float64. A matrix here is a flat array of rows with `size` columns.

export interface PrincipalComponents {
  mean: Float64Array;
  /** The axes are orthonormal, and in order of falling variance. The largest entry of each is positive. */
  axes: Float64Array[];
  variances: number[];
}

const MAX_SWEEPS = 60;

export function principalComponents(values: Float32Array, size: number): PrincipalComponents {
  const mean = new Float64Array(size);
  for (let i = 0; i < values.length; i++) mean[i % size] += (values[i] * size) / values.length;
  const covariance = covarianceOf(values, mean);
  const eigenvectors = diagonalise(covariance);
  const order = Array.from(mean.keys()).sort((a, b) => covariance[b][b] - covariance[a][a]);
  const axes = order.map((index) => {
    const axis = eigenvectors[index];
    const largest = axis.reduce((sofar, entry) => (Math.abs(entry) > Math.abs(sofar) ? entry : sofar));
    return axis.map((entry) => entry * Math.sign(largest));
  });
  return { mean, axes, variances: order.map((index) => covariance[index][index]) };
}

/** Returns each row's coordinates on the first `count` axes. */
export function project(
  values: Float32Array,
  { mean, axes }: { mean: Float64Array; axes: readonly ArrayLike<number>[] },
  count: number,
): Float32Array {
  const projected = new Float32Array((values.length / mean.length) * count);
  forEachCentred(values, mean, (centred, row) => {
    for (let k = 0; k < count; k++) {
      const axis = axes[k];
      let sum = 0;
      for (let i = 0; i < axis.length; i++) sum += centred[i] * axis[i];
      projected[row * count + k] = sum;
    }
  });
  return projected;
}

function forEachCentred(
  values: Float32Array,
  mean: Float64Array,
  visit: (row: Float64Array, index: number) => void,
): void {
  const centred = new Float64Array(mean.length);
  for (let row = 0; row * mean.length < values.length; row++) {
    for (let i = 0; i < mean.length; i++) centred[i] = values[row * mean.length + i] - mean[i];
    visit(centred, row);
  }
}

function covarianceOf(values: Float32Array, mean: Float64Array): Float64Array[] {
  const rows = values.length / mean.length;
  const covariance = Array.from(mean, () => new Float64Array(mean.length));
  forEachCentred(values, mean, (centred) => {
    for (let i = 0; i < centred.length; i++) {
      const [sums, factor] = [covariance[i], centred[i] / rows];
      for (let j = 0; j <= i; j++) sums[j] += factor * centred[j];
    }
  });
  for (const [i, row] of covariance.entries()) for (let j = 0; j < i; j++) covariance[j][i] = row[j];
  return covariance;
}

/** Diagonalises a symmetric matrix in place by cyclic Jacobi rotations, and returns its eigenvectors. */
function diagonalise(matrix: Float64Array[]): Float64Array[] {
  const vectors = matrix.map((row, i) => row.map((_, j) => Number(i === j)));
  const negligible = 1e-14 * matrix.reduce((trace, row, i) => trace + row[i], 0);
  for (let sweep = 0, rotated = true; rotated && sweep < MAX_SWEEPS; sweep++) {
    rotated = false;
    for (let p = 0; p < matrix.length; p++) {
      for (let q = p + 1; q < matrix.length; q++) {
        if (Math.abs(matrix[p][q]) <= negligible) continue;
        // tan 2φ = 2 a_pq / (a_qq − a_pp) makes a_pq zero.
        const angle = Math.atan((2 * matrix[p][q]) / (matrix[q][q] - matrix[p][p])) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        for (const rows of [matrix, vectors]) rotate(rows[p], rows[q], cos, sin);
        for (const row of matrix) {
          const atP = row[p];
          row[p] = cos * atP - sin * row[q];
          row[q] = sin * atP + cos * row[q];
        }
        rotated = true;
      }
    }
  }
  return vectors;
}

function rotate(a: Float64Array, b: Float64Array, cos: number, sin: number): void {
  for (let i = 0; i < a.length; i++) {
    const first = a[i];
    a[i] = cos * first - sin * b[i];
    b[i] = sin * first + cos * b[i];
  }
}
