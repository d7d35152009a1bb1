// Decides whether a request to the hub is tried again, and after how long. The statuses and headers that count are
// those of Python's huggingface_hub.
import timers from "node:timers/promises";
import type { Response } from "undici";
import { count } from "../../document/messages.ts";

/** The waits between attempts that fail in a row. */
const BACKOFF_MS = [250, 500, 1000, 2000, 4000, 8000];

/** The hub counts requests over five minutes. A much longer wait is reported, since it would look like a hang. */
const MAX_WAIT_SECONDS = 600;

/** `RateLimit: "resolvers";r=0;t=55` says that no requests remain, and that more are allowed in 55 seconds. */
function secondsAskedBy({ status, headers }: Response): number | null {
  const [, reset] = /;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)/.exec(headers.get("ratelimit") ?? "") ?? [];
  if (status === 429 && reset) return Number(reset);
  const after = headers.get("retry-after") ?? "";
  const seconds = /^\d+$/.test(after) ? Number(after) : Math.ceil((Date.parse(after) - Date.now()) / 1000);
  return seconds >= 0 ? seconds : null;
}

/** An answer which says that the same request may succeed later. */
export class Busy extends Error {
  static readonly statuses = [408, 429, 500, 502, 503, 504];
  readonly status: number;
  /** How long the hub has asked its client to wait, or null if it has not said. */
  readonly seconds: number | null;

  constructor(response: Response) {
    const seconds = secondsAskedBy(response);
    const asked = seconds ? `, and asked for a wait of ${count(seconds, "second")}` : "";
    super(`it answered with status ${response.status}${asked}`);
    this.status = response.status;
    this.seconds = seconds;
  }
}

const BROKEN_CONNECTION = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_HEADERS_TIMEOUT"];

/** A failure to connect is not transient, so that a computer that is offline gets its answer without a wait. */
export const isTransient = (error: unknown): boolean =>
  error instanceof Busy || BROKEN_CONNECTION.includes((error as { cause?: { code: string } }).cause?.code ?? "");

/** Waits for the next attempt, or returns false if there is to be none. `failures` counts the earlier ones in a row. */
export async function waitToRetry(error: unknown, failures: number, signal?: AbortSignal): Promise<boolean> {
  signal?.throwIfAborted();
  const seconds = error instanceof Busy ? error.seconds : null;
  if (failures >= BACKOFF_MS.length || (seconds ?? 0) > MAX_WAIT_SECONDS) return false;
  // The hub rounds its wait to whole seconds, so one more makes sure that the limit has been lifted.
  const milliseconds = seconds ? 1000 * (seconds + 1) : BACKOFF_MS[failures];
  await timers.setTimeout(milliseconds, null, { signal }).catch(() => signal?.throwIfAborted());
  return true;
}
