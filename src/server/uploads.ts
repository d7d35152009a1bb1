// Receives the bodies of requests. An upload has no place in the queue until it is whole, so a stalled one blocks nobody.
import type { IncomingMessage } from "node:http";
import { finished } from "node:stream";
import { RootwardError } from "../document/errors.ts";
import { count } from "../document/messages.ts";

export const MAX_REQUEST_BYTES = 4 * 2 ** 20;

/** All unfinished uploads together may take this much memory. */
const MAX_UPLOADING_BYTES = 8 * MAX_REQUEST_BYTES;

interface Upload {
  /** When its latest bytes arrived, by `performance.now()`. */
  heardAt: number;
  drop(reason: Error): void;
}

export interface Uploads {
  receive(request: IncomingMessage): Promise<Uint8Array>;
  /** Refuses each upload that has sent nothing after the given time. */
  dropSilentSince(time: number, reason: Error): void;
}

const tooLarge = (): RootwardError =>
  new RootwardError(
    "REQUEST_TOO_LARGE",
    `The request is over the limit of ${count(MAX_REQUEST_BYTES, "byte")}. Send the text in parts.`,
  );

export const queueFull = (): RootwardError =>
  new RootwardError("QUEUE_FULL", "The server is busy. Try again in a moment.");

export function createUploads(): Uploads {
  /** The set is ordered by `heardAt`, so the upload that has been silent for longest comes first. */
  const uploads = new Set<Upload>();
  let heldBytes = 0;

  const receive = (request: IncomingMessage): Promise<Uint8Array> =>
    new Promise((resolve, reject) => {
      if (Number(request.headers["content-length"]) > MAX_REQUEST_BYTES) throw tooLarge();
      // A list of chunks would let a client that sends a byte at a time take far more memory than is counted.
      let buffer = Buffer.alloc(0);
      let length = 0;
      const upload: Upload = { heardAt: performance.now(), drop: settle };

      function resize(size: number): void {
        heldBytes += size - buffer.length;
        buffer = Buffer.concat([buffer], size);
      }
      function settle(error?: Error | null): void {
        if (!uploads.delete(upload)) return;
        request.off("data", append);
        if (error) reject(error);
        else resolve(buffer.subarray(0, length));
        resize(0);
      }
      function append(chunk: Buffer): void {
        const needed = length + chunk.length;
        if (needed > MAX_REQUEST_BYTES) {
          settle(tooLarge());
          return;
        }
        if (needed > buffer.length) resize(Math.min(Math.max(needed, 2 * buffer.length), MAX_REQUEST_BYTES));
        length += chunk.copy(buffer, length);
        upload.heardAt = performance.now();
        uploads.delete(upload);
        uploads.add(upload);
        for (const silent of uploads) {
          if (heldBytes <= MAX_UPLOADING_BYTES) break;
          silent.drop(queueFull());
        }
      }

      uploads.add(upload);
      finished(request.on("data", append), settle);
    });

  return {
    receive,
    dropSilentSince(time, reason) {
      for (const upload of uploads) if (upload.heardAt <= time) upload.drop(reason);
    },
  };
}
