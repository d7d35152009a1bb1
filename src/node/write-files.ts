import { randomBytes } from "node:crypto";
import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { type FileHandle, open, rename } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { explained, fileError } from "./file-errors.ts";
import { removeOnExit } from "./temporary-files.ts";

type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

/** These stand for a file that the shell has opened, perhaps to append. A rename would take it from under the shell. */
const OPEN_DESCRIPTOR = /^\/(?:dev\/(?:stdout|stderr|fd\/\d+)|proc\/[^/]+\/fd\/\d+)$/;

/** A regular file, which is replaced and keeps its `mode`, or a device or pipe, which is written in place. */
type Target = { isFile: true; path: string; mode?: number } | { isFile: false };

/** Throws if `writeFileAtomically` could not write there, so that no long work is done in vain. */
export function checkWritable(path: string): void {
  try {
    const target = findTarget(path);
    if (target.isFile) accessSync(dirname(target.path), constants.W_OK);
  } catch (error) {
    throw explained(error, "write", path);
  }
}

/** Whether both paths exist and lead to one file, through whatever links. */
export function isSameFile(a: string, b: string): boolean {
  if (!existsSync(a) || !existsSync(b)) return false;
  const [first, second] = [a, b].map((path) => statSync(path, { bigint: true }));
  return first.isFile() && first.dev === second.dev && first.ino === second.ino;
}

/**
 * Writes a file, gzipped if its name ends in `.gz`. An existing file stays whole until the new one is complete and on
 * disk, so `chunks` may fail, or be read from that very file.
 */
export async function writeFileAtomically(path: string, chunks: Chunks): Promise<void> {
  const write = (file: FileHandle) => (/\.gz$/i.test(path) ? writeGzipped(file, chunks) : writePlain(file, chunks));
  try {
    const target = findTarget(path);
    if (target.isFile) await replace(target, write);
    else await closing(await open(path, "a"), write);
  } catch (error) {
    throw explained(error, "write", path);
  }
}

async function replace(
  { path, mode }: Target & { isFile: true },
  write: (file: FileHandle) => Promise<void>,
): Promise<void> {
  const temporary = temporaryBeside(path);
  const remove = removeOnExit(temporary);
  try {
    await closing(await open(temporary, "wx", mode), async (file) => {
      // The umask has narrowed the mode. Some disks have no modes to restore, which is no reason to fail.
      if (mode !== undefined) await file.chmod(mode).catch(() => {});
      await write(file);
      await file.sync();
    });
    await rename(temporary, path);
  } finally {
    remove();
  }
}

async function closing(file: FileHandle, use: (file: FileHandle) => Promise<void>): Promise<void> {
  try {
    await use(file);
  } finally {
    await file.close();
  }
}

async function writePlain(file: FileHandle, chunks: Chunks): Promise<void> {
  // Unlike `write`, `writeFile` carries on after a partial write. Each call continues where the last one ended.
  for await (const chunk of chunks) await file.writeFile(chunk);
}

function writeGzipped(file: FileHandle, chunks: Chunks): Promise<void> {
  return pipeline(Readable.from(chunks, { objectMode: false }), createGzip(), (packed) => writePlain(file, packed));
}

function findTarget(path: string): Target {
  if (path === "") throw fileError("write", path, "ENOENT");
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory() || path.endsWith("/")) throw fileError("write", path, "EISDIR");
  if (!existing) return { isFile: true, path: followDanglingLinks(path) };
  accessSync(path, constants.W_OK);
  if (!existing.isFile() || OPEN_DESCRIPTOR.test(path)) return { isFile: false };
  return { isFile: true, path: realpathSync.native(path), mode: existing.mode & 0o777 };
}

function followDanglingLinks(path: string): string {
  const folder = realpathSync.native(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followDanglingLinks(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** A temporary file lies in the folder of its target, because a rename is atomic only within one disk. */
export function temporaryBeside(path: string): string {
  return join(dirname(path), `.rootward-${randomBytes(6).toString("hex")}.tmp`);
}
