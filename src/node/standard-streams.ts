// The streams that "-" and the command's messages stand for. They are the process's own unless a caller lends others.
import { type BigIntStats, fstatSync } from "node:fs";
import type { Writable } from "node:stream";

/** A stream that the system has opened has a descriptor. */
interface Opened {
  fd?: number;
}

export interface StandardStreams {
  stdin: AsyncIterable<Uint8Array> & Opened & { isTTY?: boolean };
  stdout: Writable & Opened & { isTTY?: boolean; columns?: number };
  stderr: Writable & { isTTY?: boolean };
}

let current: StandardStreams = process;

export const standardStreams = (): StandardStreams => current;

/** Lends the streams to `work`. Like the process's own they are shared by all, so calls must not overlap. */
export async function withStandardStreams<Result>(
  streams: StandardStreams,
  work: () => Promise<Result>,
): Promise<Result> {
  const earlier = current;
  current = streams;
  try {
    return await work();
  } finally {
    current = earlier;
  }
}

/** The file, folder, pipe or terminal behind a stream, if the system has opened it. */
export function statOfStream(name: "stdin" | "stdout"): BigIntStats | undefined {
  // Node cannot make a stream of a folder, so the process's own descriptor is not asked of its stream.
  const fd = current === process ? Number(name === "stdout") : current[name].fd;
  return fd === undefined ? undefined : fstatSync(fd, { bigint: true });
}
