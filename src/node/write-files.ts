import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { chmod, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { pipeline, Readable } from "node:stream";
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
  const content = /\.gz$/i.test(path) ? gzipped(chunks) : chunks;
  try {
    const target = findTarget(path);
    await (target.isFile ? replace(target, content) : writeFile(path, content, { flag: "a" }));
  } catch (error) {
    throw explained(error, "write", path);
  }
}

async function* gzipped(chunks: Chunks): AsyncIterable<Uint8Array> {
  const { createGzip } = await import("node:zlib");
  // An error at either end destroys the last stream, and so surfaces here rather than in the callback.
  yield* pipeline(Readable.from(chunks, { objectMode: false }), createGzip(), () => {});
}

async function replace({ path, mode }: Target & { isFile: true }, content: Chunks): Promise<void> {
  const temporary = temporaryBeside(path);
  const remove = removeOnExit(temporary);
  try {
    await writeFile(temporary, content, { flag: "wx", mode, flush: true });
    // The umask has narrowed the mode. Some disks have no modes to restore, which is no reason to fail.
    if (mode !== undefined) await chmod(temporary, mode).catch(() => {});
    await rename(temporary, path);
  } finally {
    remove();
  }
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
  // The file is created exclusively, so its name need only be unlikely, and node:crypto is slow to load.
  return join(dirname(path), `.rootward-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
}
