import type { ErrorCode } from "../document/error-codes.ts";
import { RootwardError } from "../document/errors.ts";
import { quote } from "../document/messages.ts";
import {
  type ByteSource,
  byteLength,
  type Dtype,
  ELEMENT_BYTES,
  LENGTH_BYTES,
  METADATA_KEY,
  readHeader,
  type TensorEntry,
} from "./safetensors-header.ts";

export type { ByteSource, Dtype };

/** Tensors are read when asked for. What comes back may be a view of the source's memory, not a copy. */
export interface Safetensors {
  metadata: Record<string, string>;
  tensors: Map<string, { dtype: Dtype; shape: number[] }>;
  /** The bytes are aligned, so that a typed array of the tensor's dtype can be laid over them. */
  bytes(name: string): Uint8Array;
  /** The values of an F32, F16 or BF16 tensor, or of one of its rows. */
  floats(name: string, row?: number): Float32Array;
}

export interface NamedTensor {
  name: string;
  dtype: "F32" | "I8" | "U8";
  shape: readonly number[];
  data: ArrayBufferView;
}

export function bytesSource(bytes: Uint8Array, name: string): ByteSource {
  return { name, size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

export function openSafetensors(source: ByteSource): Safetensors {
  const { metadata, entries } = readHeader(source);
  const fault = (code: ErrorCode, problem: string) =>
    new RootwardError(code, `${source.name} ${problem}. Check that it is the right model.`);

  function entry(name: string): TensorEntry {
    const found = entries.get(name);
    if (!found) throw fault("SAFETENSORS_MISSING", `has no tensor ${quote(name)}`);
    return found;
  }

  function bytes(name: string, row?: number): Uint8Array {
    const { dtype, shape, start, end } = entry(name);
    const length = (end - start) / (row === undefined ? 1 : shape[0]);
    const read = source.read(start + (row ?? 0) * length, length);
    return read.byteOffset % ELEMENT_BYTES[dtype] === 0 ? read : new Uint8Array(read);
  }

  function floats(name: string, row?: number): Float32Array {
    const { dtype } = entry(name);
    if (dtype !== "F32" && dtype !== "F16" && dtype !== "BF16") {
      throw fault("SAFETENSORS_DTYPE", `holds ${quote(name)} as ${dtype}, not as F32, F16 or BF16`);
    }
    const { buffer, byteOffset, length } = bytes(name, row);
    if (dtype === "F32") return new Float32Array(buffer, byteOffset, length / 4);
    const halves = new Uint16Array(buffer, byteOffset, length / 2);
    return dtype === "F16" ? fromFloat16(halves) : fromBfloat16(halves);
  }

  const tensors = new Map([...entries].map(([name, { dtype, shape }]) => [name, { dtype, shape }]));
  return { metadata, tensors, bytes, floats };
}

/** bfloat16 is the upper half of float32. */
function fromBfloat16(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = halves[i] << 16;
  return new Float32Array(bits.buffer);
}

/** IEEE binary16: a sign bit, 5 bits of exponent e, and 10 bits of fraction f. */
function fromFloat16(halves: Uint16Array): Float32Array {
  const scales = Float64Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(exponent, 1) - 25));
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) {
    const exponent = (halves[i] >> 10) & 31;
    const fraction = halves[i] & 1023;
    // |x| = (1024 + f) · 2^(e − 25), or f · 2^−24 where e = 0
    let magnitude = (exponent === 0 ? fraction : 1024 + fraction) * scales[exponent];
    if (exponent === 31) magnitude = fraction === 0 ? Infinity : Number.NaN;
    values[i] = halves[i] >> 15 ? -magnitude : magnitude;
  }
  return values;
}

/**
 * The bytes of a file, the same whatever the order of the tensors and the metadata. The tensors' data is not copied, so
 * it must stay unchanged until the chunks are written.
 */
export function encodeSafetensors(
  tensors: readonly NamedTensor[],
  metadata: Readonly<Record<string, string>>,
): Iterable<Uint8Array> {
  const byName = (a: string, b: string) => Number(a > b) - Number(a < b);
  // Wide elements go first, which aligns every tensor without gaps.
  const ordered = tensors.toSorted((a, b) => ELEMENT_BYTES[b.dtype] - ELEMENT_BYTES[a.dtype] || byName(a.name, b.name));
  const header = new Map<string, unknown>();
  header.set(METADATA_KEY, Object.fromEntries(Object.entries(metadata).sort(([a], [b]) => byName(a, b))));
  let offset = 0;
  for (const { name, dtype, shape, data } of ordered) {
    if (header.has(name)) throw new RangeError(`The tensor name "${name}" is taken.`);
    if (data.byteLength !== byteLength(dtype, shape)) {
      throw new RangeError(`Tensor "${name}" has ${data.byteLength} bytes, which does not fit ${dtype} [${shape}].`);
    }
    header.set(name, { dtype, shape, data_offsets: [offset, offset + data.byteLength] });
    offset += data.byteLength;
  }
  const contents = ordered.map(({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  return [encodeHeader(Object.fromEntries(header)), ...contents];
}

/** The header is padded with spaces, so that the data begins at a multiple of 8 bytes. */
function encodeHeader(header: object): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(header));
  const length = Math.ceil(json.length / 8) * 8;
  const bytes = new Uint8Array(LENGTH_BYTES + length).fill(" ".charCodeAt(0));
  new DataView(bytes.buffer).setBigUint64(0, BigInt(length), true);
  bytes.set(json, LENGTH_BYTES);
  return bytes;
}
