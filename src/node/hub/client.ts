// Talks to the Hugging Face hub in plain HTTP. It never uses Xet, so HF_HUB_DISABLE_XET has nothing to turn off.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit, type Response } from "undici";
import { RootwardError } from "../../document/errors.ts";
import type { DownloadControls } from "../../pipeline/host.ts";
import { Corrupt, type Environment, expandHome, hubHome, isCommit, isOn } from "./cache.ts";
import { Busy, isTransient, waitToRetry } from "./retries.ts";

export interface RemoteFile {
  file: string;
  commit: string;
  /** The SHA-256 of a large file, or Git's SHA-1 of a small one. */
  hash: string;
  /** The size in bytes, or null if the hub does not say. */
  size: number | null;
}

const OFFLINE_REMEDY =
  "For a machine without a network, run rootward models --download on another, and copy its cache.";

const MAX_REDIRECTS = 5;
/** A connection that is silent for this long counts as broken, unless HF_HUB_DOWNLOAD_TIMEOUT says otherwise. */
const SILENCE_SECONDS = 30;

function tokenOf(env: Environment): string | undefined {
  if (isOn(env.HF_HUB_DISABLE_IMPLICIT_TOKEN)) return undefined;
  const saved = expandHome(env.HF_TOKEN_PATH || join(hubHome(env), "token"));
  const given = env.HF_TOKEN?.trim() || env.HUGGING_FACE_HUB_TOKEN?.trim();
  return given || (existsSync(saved) ? readFileSync(saved, "utf8").trim() : undefined);
}

/** A proxy is often given as HOST:PORT, which other clients take for HTTP. */
function proxyIn(env: Environment, name: string): string {
  const given = (env[name.toLowerCase()] ?? env[name] ?? "").trim();
  const proxy = given === "" || given.includes("://") ? given : `http://${given}`;
  if (proxy === "" || (/^https?:/i.test(proxy) && URL.canParse(proxy))) return proxy;
  // The value is not shown, since it may hold a password.
  const problem = `${name} does not name an HTTP proxy, so the hub cannot be reached.`;
  throw new RootwardError("HUB_UNREACHABLE", `${problem} Write it as http://HOST:PORT, or unset it.`);
}

function dispatcherFor(env: Environment): Dispatcher {
  const seconds = Number(env.HF_HUB_DOWNLOAD_TIMEOUT);
  const timeout = Math.ceil(1000 * (seconds > 0 ? seconds : SILENCE_SECONDS));
  return new EnvHttpProxyAgent({
    httpProxy: proxyIn(env, "HTTP_PROXY"),
    httpsProxy: proxyIn(env, "HTTPS_PROXY"),
    noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
    headersTimeout: timeout,
    bodyTimeout: timeout,
  });
}

/** `fetch` hides the reason for a failure in its cause. */
const reasonOf = (error: unknown): string => (((error as Error).cause ?? error) as Error).message || String(error);

/** Fetches the files of one repository on the hub. */
export class HubClient {
  readonly #name: string;
  readonly #endpoint: string;
  readonly #token: string | undefined;
  readonly #dispatcher: Dispatcher;
  readonly #controls: DownloadControls;
  readonly #hasCachedCopy: boolean;

  /** A caller that has a cached copy to fall back on is not kept waiting for a hub that is busy or down. */
  constructor(name: string, env: Environment, controls: DownloadControls, hasCachedCopy: boolean) {
    this.#hasCachedCopy = hasCachedCopy;
    this.#name = name;
    this.#endpoint = (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
    this.#token = tokenOf(env);
    this.#dispatcher = dispatcherFor(env);
    this.#controls = controls;
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  /** Asks for a file's commit, hash and size. Returns null if the revision has no such file. */
  async describe(revision: string, file: string): Promise<RemoteFile | null> {
    const response = await this.#headWithRetries(this.#urlOf(revision, file));
    const { headers, status } = response;
    if (headers.get("x-error-code") === "EntryNotFound") return null;
    if (status >= 400) throw this.#refusal(status, revision, file);
    const commit = headers.get("x-repo-commit") ?? "";
    const hash = (headers.get("x-linked-etag") ?? headers.get("etag") ?? "").replace(/^W\/|"/g, "");
    // The commit and the hash become file names, so they must be plain hexadecimal.
    if (!isCommit(commit) || !/^[0-9a-f]{40}([0-9a-f]{24})?$/.test(hash)) {
      throw this.#unreachable("it gave no commit and hash, as a Hugging Face hub would");
    }
    const size = headers.get("x-linked-size") ?? (response.ok ? headers.get("content-length") : null);
    return { file, commit, hash, size: size === null ? null : Number(size) };
  }

  /** Yields what follows the bytes that are `begun`. It throws after the last chunk unless all have the promised hash. */
  async *download(remote: RemoteFile, begun: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    const { file, hash, size } = remote;
    const digest = createHash(hash.length === 64 ? "sha256" : "sha1");
    // Git hashes a file's length before its content, so a small file is hashed when it has all come.
    const small: Uint8Array[] = [];
    let bytes = 0;
    function count(chunk: Uint8Array): void {
      if (hash.length === 64) digest.update(chunk);
      else small.push(chunk);
      bytes += chunk.length;
    }
    for await (const chunk of begun) count(chunk);
    for await (const chunk of this.#chunksWithRetries(remote, bytes)) {
      count(chunk);
      this.#controls.onProgress?.({ stage: "download", file, bytes, totalBytes: Math.max(bytes, size ?? 0) });
      yield chunk;
    }
    if (hash.length !== 64) digest.update(`blob ${bytes}\0`).update(Buffer.concat(small));
    if (digest.digest("hex") === hash) return;
    throw new Corrupt(
      "DOWNLOAD_FAILED",
      `The download of ${file} of ${this.#name} does not match its checksum. Try again.`,
    );
  }

  /** A download goes on from where it broke, however often, and gives up only after several attempts bring nothing. */
  async *#chunksWithRetries(remote: RemoteFile, start: number): AsyncIterable<Uint8Array> {
    let bytes = start;
    for (let failures = 0; ; failures++) {
      try {
        for await (const chunk of this.#chunksFrom(remote, bytes)) {
          bytes += chunk.length;
          failures = 0;
          yield chunk;
        }
        return;
      } catch (cause) {
        if (cause instanceof RootwardError) throw cause;
        if (await waitToRetry(cause, failures, this.#controls.signal)) continue;
        if (cause instanceof Busy) throw this.#unreachable(cause.message, cause);
        const problem = `The download of ${remote.file} of ${this.#name} broke off (${reasonOf(cause)}).`;
        throw new RootwardError("DOWNLOAD_FAILED", `${problem} Try again, and it will go on from there.`, { cause });
      }
    }
  }

  /** Each attempt starts at the hub, because the signed address of the storage that it redirects to expires. */
  async *#chunksFrom({ file, commit, size }: RemoteFile, start: number): AsyncIterable<Uint8Array> {
    if (start > 0 && start === size) return;
    // `fetch` drops the token when a redirect leads to another host.
    const response = await this.#request(this.#urlOf(commit, file), {}, start > 0 ? { range: `bytes=${start}-` } : {});
    if (!response.ok || !response.body) throw this.#refusal(response.status, commit, file);
    // A server may ignore the range and send the whole file, whose known bytes are then passed over.
    let position = Number(/^bytes (\d+)-/.exec(response.headers.get("content-range") ?? "")?.[1] ?? 0);
    for await (const chunk of response.body) {
      if (position + chunk.length > start) yield chunk.subarray(Math.max(0, start - position));
      position += chunk.length;
    }
    if (size !== null && position < size) throw new Error(`it ended after ${position} of ${size} bytes`);
  }

  #urlOf(revision: string, file: string): string {
    return `${this.#endpoint}/${this.#name}/resolve/${encodeURIComponent(revision)}/${file}`;
  }

  async #headWithRetries(url: string): Promise<Response> {
    const { signal } = this.#controls;
    for (let failures = 0; ; failures++) {
      try {
        return await this.#head(url);
      } catch (cause) {
        signal?.throwIfAborted();
        const mayRetry = !this.#hasCachedCopy && isTransient(cause);
        if (!mayRetry || !(await waitToRetry(cause, failures, signal))) throw this.#unreachable(reasonOf(cause), cause);
      }
    }
  }

  /** Follows a renamed repository, but not a file to its storage: only the hub's own answer has the commit. */
  async #head(url: string, redirects = 0): Promise<Response> {
    const response = await this.#request(url, { method: "HEAD", redirect: "manual" });
    const location = response.headers.get("location");
    if (!location || response.headers.has("x-linked-etag") || redirects === MAX_REDIRECTS) return response;
    const next = new URL(location, url);
    return next.origin === new URL(url).origin ? this.#head(next.href, redirects + 1) : response;
  }

  async #request(url: string, options: RequestInit, extraHeaders: Record<string, string> = {}): Promise<Response> {
    const authorization = this.#token ? { authorization: `Bearer ${this.#token}` } : undefined;
    const headers = { "accept-encoding": "identity", ...authorization, ...extraHeaders };
    const { signal } = this.#controls;
    const response = await fetch(url, { ...options, headers, signal, dispatcher: this.#dispatcher });
    if (!Busy.statuses.includes(response.status)) return response;
    await response.body?.cancel();
    throw new Busy(response);
  }

  #unreachable(reason: string, cause?: unknown): RootwardError {
    const problem = `Cannot download ${this.#name} from ${this.#endpoint}: ${reason}.`;
    const isLimited = cause instanceof Busy && cause.status === 429;
    const remedy = isLimited
      ? "Try later, or set HF_TOKEN for a higher limit."
      : `Check the network and HF_ENDPOINT. ${OFFLINE_REMEDY}`;
    return new RootwardError("HUB_UNREACHABLE", `${problem} ${remedy}`, { cause });
  }

  #refusal(status: number, revision: string, file: string): RootwardError {
    // The hub answers alike for a repository that does not exist and one that the caller may not see.
    if (![401, 403, 404].includes(status)) return this.#unreachable(`it answered with status ${status}`);
    const problem = `${this.#endpoint} does not offer ${file} of ${this.#name} at revision ${revision} (status ${status}).`;
    const remedy = "Check the name or the folder's path. For a private or gated model, set HF_TOKEN.";
    return new RootwardError("TRANSFORMER_NOT_FOUND", `${problem} ${remedy}`);
  }
}
