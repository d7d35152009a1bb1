// A second-order search takes some fifty short arrays for each sentence, and giving each a buffer of its own would take
// longer than the search. So they are cut from shared buffers, which the garbage collector frees as usual. An array
// that a caller keeps or posts should not come from here, as it would hold on to the whole of its buffer.

const BUFFER_BYTES = 1 << 18;
let buffer = new ArrayBuffer(0);
let used = BUFFER_BYTES;

/** Makes room in `buffer`, and returns where it begins. */
function reserve(bytes: number): number {
  if (used + bytes >= BUFFER_BYTES) {
    buffer = new ArrayBuffer(Math.max(bytes, BUFFER_BYTES));
    used = 0;
  }
  const offset = used;
  used += bytes + (-bytes & 7);
  return offset;
}

/** An array of zeros. */
export function integers(length: number): Int32Array {
  const offset = reserve(4 * length);
  return new Int32Array(buffer, offset, length);
}

/** An array of zeros. */
export function doubles(length: number): Float64Array {
  const offset = reserve(8 * length);
  return new Float64Array(buffer, offset, length);
}
