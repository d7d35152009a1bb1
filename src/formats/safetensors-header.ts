import { RootwardError } from "../document/errors.ts";
import { count, quote } from "../document/messages.ts";
import { foreignKind } from "../io/file-kinds.ts";

/** Random access to a file, so that a large one is never in memory at once. */
export interface ByteSource {
  /** What messages call the file. */
  name: string;
  size: number;
  read(offset: number, length: number): Uint8Array;
}

// biome-ignore format: a row for each width
export const ELEMENT_BYTES = {
  BOOL: 1, U8: 1, I8: 1, F8_E4M3: 1, F8_E5M2: 1,
  U16: 2, I16: 2, F16: 2, BF16: 2,
  U32: 4, I32: 4, F32: 4,
  U64: 8, I64: 8, F64: 8,
};
export type Dtype = keyof typeof ELEMENT_BYTES;

/** A file is the header's length as a little-endian u64, the JSON header, then the tensors' bytes with no gaps. */
export const LENGTH_BYTES = 8;
export const METADATA_KEY = "__metadata__";
const MAX_HEADER_BYTES = 100_000_000;
const MAX_AXES = 8;

/** `start` and `end` count from the beginning of the file. */
export interface TensorEntry {
  dtype: Dtype;
  shape: number[];
  start: number;
  end: number;
}

export function byteLength(dtype: Dtype, shape: readonly number[]): number {
  return shape.reduce((product, axis) => product * axis, ELEMENT_BYTES[dtype]);
}

/** Reads the header, and checks that it accounts for every byte of the file exactly once. */
export function readHeader(source: ByteSource): {
  metadata: Record<string, string>;
  entries: Map<string, TensorEntry>;
} {
  const dataStart = LENGTH_BYTES + headerLength(source);
  const { [METADATA_KEY]: given, ...described } = parseHeader(source, dataStart);
  const metadata = given ?? {};
  if (!isObject(metadata) || !Object.values(metadata).every((value) => typeof value === "string")) {
    throw corrupt(source, "its metadata is not a table of strings");
  }
  const entries = new Map<string, TensorEntry>();
  for (const [name, description] of Object.entries(described)) {
    entries.set(name, checkEntry(source, name, description, dataStart));
  }

  let next = dataStart;
  for (const [name, { start, end }] of [...entries].sort(([, a], [, b]) => a.start - b.start || a.end - b.end)) {
    if (start !== next) throw corrupt(source, `tensor ${quote(name)} does not begin where the one before it ends`);
    next = end;
  }
  if (next > source.size) throw truncated(source, next);
  if (next < source.size) throw corrupt(source, `it has ${count(source.size - next, "byte")} after its last tensor`);
  return { metadata: metadata as Record<string, string>, entries };
}

function headerLength(source: ByteSource): number {
  const start = source.read(0, Math.min(source.size, 512));
  const length = start.length > LENGTH_BYTES ? new DataView(start.buffer, start.byteOffset).getBigUint64(0, true) : 0n;
  // Text with a brace in the right place would claim a length of petabytes.
  if (start[LENGTH_BYTES] !== "{".charCodeAt(0) || start[LENGTH_BYTES - 1] !== 0) {
    const kind = foreignKind(start) ?? (source.size === 0 ? { name: "empty", remedy: "Copy it again." } : undefined);
    const problem = `is ${kind ? `${kind.name}, ` : ""}not a safetensors file. ${kind?.remedy ?? "Check the path."}`;
    throw new RootwardError("SAFETENSORS_FORMAT", `${source.name} ${problem}`);
  }
  if (length > MAX_HEADER_BYTES) {
    throw corrupt(source, `its header is longer than the limit of ${count(MAX_HEADER_BYTES, "byte")}`);
  }
  if (LENGTH_BYTES + Number(length) > source.size) throw truncated(source, LENGTH_BYTES + Number(length));
  return Number(length);
}

function parseHeader(source: ByteSource, dataStart: number): Record<string, unknown> {
  // The bytes are copied, because browsers do not decode shared memory.
  const bytes = new Uint8Array(source.read(LENGTH_BYTES, dataStart - LENGTH_BYTES));
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw corrupt(source, "its header is not valid JSON");
  }
}

function checkEntry(source: ByteSource, name: string, description: unknown, dataStart: number): TensorEntry {
  const fault = (problem: string) => corrupt(source, `tensor ${quote(name)} ${problem}`);
  if (!isObject(description)) throw fault("has no description");
  const { dtype, shape, data_offsets: offsets } = description;
  if (!isDtype(dtype)) throw fault(`has an unknown dtype${typeof dtype === "string" ? `, ${quote(dtype)}` : ""}`);
  if (!isSizeList(shape) || shape.length > MAX_AXES) throw fault(`has no shape of at most ${MAX_AXES} whole numbers`);
  if (!isSizeList(offsets) || offsets.length !== 2) throw fault("has no valid offsets");
  const [start, end] = offsets;
  if (end - start !== byteLength(dtype, shape)) {
    throw fault(`has ${count(end - start, "byte")}, which does not fit ${dtype} of shape [${shape.join(", ")}]`);
  }
  return { dtype, shape, start: dataStart + start, end: dataStart + end };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isDtype(value: unknown): value is Dtype {
  return typeof value === "string" && Object.hasOwn(ELEMENT_BYTES, value);
}

function isSizeList(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((size) => Number.isSafeInteger(size) && size >= 0);
}

function corrupt({ name }: ByteSource, problem: string): RootwardError {
  return new RootwardError("SAFETENSORS_CORRUPT", `${name} is damaged: ${problem}. Copy or download it again.`);
}

function truncated({ name, size }: ByteSource, needed: number): RootwardError {
  const problem = `it has ${count(size, "byte")} and needs at least ${needed.toLocaleString("en")}`;
  return new RootwardError("SAFETENSORS_TRUNCATED", `${name} is truncated: ${problem}. Copy or download it again.`);
}
