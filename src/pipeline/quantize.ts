// The int8 storage of the model file. It rounds as int8 products do, so those lose nothing more by it.

export function quantizeRows(
  values: Float32Array,
  rows: number,
  cols: number,
): { codes: Int8Array; scales: Float32Array } {
  const codes = new Int8Array(rows * cols);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    let largest = 0;
    for (let i = row * cols; i < (row + 1) * cols; i++) largest = Math.max(largest, Math.abs(values[i]));
    scales[row] = largest / 127;
    if (scales[row] === 0) continue;
    for (let i = row * cols; i < (row + 1) * cols; i++) codes[i] = Math.round(values[i] / scales[row]);
  }
  return { codes, scales };
}

export function dequantizeRows(codes: Int8Array, scales: Float32Array): Float32Array {
  const values = new Float32Array(codes.length);
  const cols = codes.length / scales.length;
  for (let row = 0, i = 0; row < scales.length; row++) {
    for (const scale = scales[row], end = i + cols; i < end; i++) values[i] = codes[i] * scale;
  }
  return values;
}
