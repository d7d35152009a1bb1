const SMALLEST_PIVOT = 1e-9;

/**
 * The inverse B of the bordered Gram matrix of k configurations: K_00 = 0, K_0i = K_i0 = 1 and K_ij = y_i·y_j.
 * It is updated in O(k²) as configurations come and go. Vectors are indexed like K, from 0 to k.
 */
export class BorderedInverse {
  /** The order of the bordered matrix is k + 1. */
  private order = 0;
  private stride = 4;
  private entries: Float64Array = new Float64Array(16);

  /** Starts again with one configuration, for which y·y = `square`. */
  reset(square: number): void {
    const { entries, stride } = this;
    this.order = 2;
    entries[0] = -square;
    entries[1] = entries[stride] = 1;
    entries[stride + 1] = 0;
  }

  multiply(vector: Float64Array, product: Float64Array): void {
    const { entries, stride, order } = this;
    for (let i = 0; i < order; i++) {
      let sum = 0;
      for (let j = 0; j < order; j++) sum += entries[i * stride + j] * vector[j];
      product[i] = sum;
    }
  }

  /**
   * Appends y, given y·y and its column r = (1, y_1·y, …, y_k·y), and leaves B r in `d`.
   * Returns false, changing nothing, if y = Σ d_i y_i is an affine combination of the others.
   */
  insert(column: Float64Array, square: number, d: Float64Array): boolean {
    const last = this.order;
    this.multiply(column, d);
    // s = y·y − r·d
    let s = square;
    for (let i = 0; i < last; i++) s -= column[i] * d[i];
    if (!(s > SMALLEST_PIVOT)) return false;

    if (last === this.stride) this.grow();
    const { entries, stride } = this;
    // B ← [[ B + d dᵀ/s, −d/s ], [ −dᵀ/s, 1/s ]]
    for (let i = 0; i < last; i++) {
      const scaled = d[i] / s;
      for (let j = 0; j < last; j++) entries[i * stride + j] += scaled * d[j];
      entries[i * stride + last] = entries[last * stride + i] = -scaled;
    }
    entries[last * stride + last] = 1 / s;
    this.order++;
    return true;
  }

  /** Removes y_j and gives its index to the last configuration. Returns false if rounding has ruined the pivot. */
  remove(j: number): boolean {
    const { entries, stride, order } = this;
    const pivot = entries[j * stride + j];
    if (!(pivot > 0)) return false;
    // B_xy ← B_xy − B_xj B_jy / B_jj
    for (let x = 0; x < order; x++) {
      if (x === j) continue;
      const scaled = entries[x * stride + j] / pivot;
      for (let y = 0; y < order; y++) entries[x * stride + y] -= scaled * entries[j * stride + y];
    }
    const last = --this.order;
    for (let y = 0; y <= last; y++) entries[j * stride + y] = entries[last * stride + y];
    for (let x = 0; x < last; x++) entries[x * stride + j] = entries[x * stride + last];
    return true;
  }

  private grow(): void {
    const { entries, stride } = this;
    this.stride = 2 * stride;
    this.entries = new Float64Array(this.stride * this.stride);
    for (let i = 0; i < stride; i++) this.entries.set(entries.subarray(i * stride, (i + 1) * stride), i * this.stride);
  }
}
