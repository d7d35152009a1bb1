// The large ready models have most of their tensors in common. So the file of each is gzipped and holds only its own,
// and its metadata says which others it borrows from which file.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RootwardError } from "../document/errors.ts";
import {
  type ByteSource,
  bytesSource,
  encodeSafetensors,
  type NamedTensor,
  openSafetensors,
  type Safetensors,
} from "../formats/safetensors.ts";
import { explained } from "./file-errors.ts";
import { openByteSource } from "./read-files.ts";

/**
 * The metadata under this key is JSON, with what is borrowed by the relative path of each lender. A loan names a tensor or
 * a whole scope, such as `segmenter`, so that a small model can be trained again without a change to its large one.
 */
export const BORROWED = "borrowed";

export const isLent = (tensor: string, loans: readonly string[]): boolean =>
  loans.some((loan) => tensor === loan || tensor.startsWith(`${loan}.`));

export const tensorIn = (file: Safetensors, name: string): NamedTensor =>
  ({ name, data: file.bytes(name), ...file.tensors.get(name) }) as NamedTensor;

export function reading<Result>(source: ByteSource & { close(): void }, read: (source: ByteSource) => Result): Result {
  try {
    return read(source);
  } finally {
    source.close();
  }
}

function unzipped(path: string): Uint8Array {
  try {
    // Small models should not wait for zlib to load.
    return process.getBuiltinModule("node:zlib").gunzipSync(readFileSync(path));
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.startsWith("Z_")) throw explained(cause, "read", path);
    throw new RootwardError("MODEL_DAMAGED", `${path} is damaged: it cannot be unzipped. Copy it again.`, { cause });
  }
}

function tensorsLent(lender: string, loans: readonly string[], borrower: string): NamedTensor[] {
  if (!existsSync(lender))
    throw new RootwardError("FILE_UNREADABLE", `${borrower} borrows from ${lender}, which is missing. Copy that too.`);
  return reading(openByteSource(lender), (source) => {
    const file = openSafetensors(source);
    return [...file.tensors.keys()].filter((name) => isLent(name, loans)).map((name) => tensorIn(file, name));
  });
}

/** Opens a model's file. One that borrows tensors is put together in memory, so that it reads as any other. */
export function openModelFile(path: string): ByteSource & { close(): void } {
  if (!path.endsWith(".safetensors.gz")) return openByteSource(path);
  const own = openSafetensors(bytesSource(unzipped(path), path));
  const { [BORROWED]: lists = "{}", ...metadata } = own.metadata;
  const borrowed = Object.entries<string[]>(JSON.parse(lists)).flatMap(([lender, loans]) =>
    tensorsLent(join(dirname(path), lender), loans, path),
  );
  const tensors = [...own.tensors.keys()].map((name) => tensorIn(own, name)).concat(borrowed);
  return { ...bytesSource(Buffer.concat([...encodeSafetensors(tensors, metadata)]), path), close() {} };
}
