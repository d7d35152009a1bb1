// Talks to the Hugging Face hub in plain HTTP. It never uses Xet, so HF_HUB_DISABLE_XET has nothing to turn off.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit, type Response, RetryAgent } from "undici";
import { RootwardError } from "../../document/errors.ts";
import type { DownloadControls } from "../../pipeline/host.ts";
import { type Environment, hubHome, isCommit, isOn } from "./cache.ts";

export interface RemoteFile {
  file: string;
  commit: string;
  /** The SHA-256 of a large file, or Git's SHA-1 of a small one. */
  hash: string;
  /** Null if the hub does not say. */
  size: number | null;
}

const MAX_REDIRECTS = 5;
const HEAD_TIMEOUT_MS = 60_000;

function tokenOf(env: Environment): string | undefined {
  if (isOn(env.HF_HUB_DISABLE_IMPLICIT_TOKEN)) return undefined;
  const saved = env.HF_TOKEN_PATH || join(hubHome(env), "token");
  return (env.HF_TOKEN || (existsSync(saved) ? readFileSync(saved, "utf8") : "")).trim() || undefined;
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

/** It waits as long as Retry-After asks, and takes up a broken download where it stopped. */
function dispatcherFor(env: Environment): Dispatcher {
  const agent = new EnvHttpProxyAgent({
    httpProxy: proxyIn(env, "HTTP_PROXY"),
    httpsProxy: proxyIn(env, "HTTPS_PROXY"),
    noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
  });
  // A computer that is offline gets its answer, or the cached copy, without a wait.
  const errorCodes = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];
  return new RetryAgent(agent, { maxRetries: 3, minTimeout: 200, errorCodes });
}

/** `fetch` hides the reason for a failure in its cause. */
function reasonOf(error: unknown): string {
  const { message, statusCode } = ((error as Error).cause ?? error) as Error & { statusCode?: number };
  return statusCode ? `it answered with status ${statusCode}` : message || String(error);
}

/** One repository on the hub. */
export class HubClient {
  readonly #name: string;
  readonly #endpoint: string;
  readonly #token: string | undefined;
  readonly #dispatcher: Dispatcher;
  readonly #controls: DownloadControls;

  constructor(name: string, env: Environment, controls: DownloadControls) {
    this.#name = name;
    this.#endpoint = (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
    this.#token = tokenOf(env);
    this.#dispatcher = dispatcherFor(env);
    this.#controls = controls;
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  /** Null if the revision has no such file. */
  async describe(revision: string, file: string): Promise<RemoteFile | null> {
    const response = await this.#head(this.#urlOf(revision, file));
    const { headers, status } = response;
    if (headers.get("x-error-code") === "EntryNotFound") return null;
    if (status >= 400) throw this.#refusal(status, revision, file);
    const commit = headers.get("x-repo-commit") ?? "";
    const hash = (headers.get("x-linked-etag") ?? headers.get("etag") ?? "").replace(/^W\/|"/g, "");
    // Both become file names, so nothing else may pass.
    if (!isCommit(commit) || !/^[0-9a-f]{40}([0-9a-f]{24})?$/.test(hash)) {
      throw this.#unreachable("it gave no commit and hash, as a Hugging Face hub would");
    }
    const size = headers.get("x-linked-size") ?? (response.ok ? headers.get("content-length") : null);
    return { file, commit, hash, size: size === null ? null : Number(size) };
  }

  /** The file's content. It throws, at the latest after the last chunk, unless the content has the promised hash. */
  async *download(remote: RemoteFile): AsyncIterable<Uint8Array> {
    const { file, commit, hash } = remote;
    const { onProgress, signal } = this.#controls;
    // `fetch` drops the token when a redirect leads to another host.
    const response = await this.#request(this.#urlOf(commit, file), { signal });
    if (!response.ok || !response.body) throw this.#refusal(response.status, commit, file);
    const broken = (problem: string, cause?: unknown): RootwardError =>
      new RootwardError("DOWNLOAD_FAILED", `The download of ${file} of ${this.#name} ${problem}. Try again.`, {
        cause,
      });

    const totalBytes = remote.size ?? Number(response.headers.get("content-length"));
    const digest = createHash(hash.length === 64 ? "sha256" : "sha1");
    // Git hashes a file's length before its content, so a small file is hashed when it has all come.
    const small: Uint8Array[] = [];
    let bytes = 0;
    try {
      for await (const chunk of response.body) {
        if (hash.length === 64) digest.update(chunk);
        else small.push(chunk);
        bytes += chunk.length;
        onProgress?.({ stage: "download", file, bytes, totalBytes: Math.max(bytes, totalBytes) });
        yield chunk;
      }
    } catch (cause) {
      signal?.throwIfAborted();
      throw broken(`broke off (${reasonOf(cause)})`, cause);
    }
    if (hash.length !== 64) digest.update(`blob ${bytes}\0`).update(Buffer.concat(small));
    if (digest.digest("hex") !== hash) throw broken("does not match its checksum");
  }

  #urlOf(revision: string, file: string): string {
    return `${this.#endpoint}/${this.#name}/resolve/${encodeURIComponent(revision)}/${file}`;
  }

  /** Follows a renamed repository, but not a file to its storage: only the hub's own answer has the commit. */
  async #head(url: string, redirects = 0): Promise<Response> {
    const timeout = AbortSignal.timeout(HEAD_TIMEOUT_MS);
    const signal = this.#controls.signal ? AbortSignal.any([this.#controls.signal, timeout]) : timeout;
    const response = await this.#request(url, { method: "HEAD", redirect: "manual", signal });
    const location = response.headers.get("location");
    if (!location || response.headers.has("x-linked-etag") || redirects === MAX_REDIRECTS) return response;
    const next = new URL(location, url);
    return next.origin === new URL(url).origin ? this.#head(next.href, redirects + 1) : response;
  }

  async #request(url: string, options: RequestInit): Promise<Response> {
    const headers = { "accept-encoding": "identity", ...(this.#token && { authorization: `Bearer ${this.#token}` }) };
    try {
      return await fetch(url, { ...options, headers, dispatcher: this.#dispatcher });
    } catch (cause) {
      this.#controls.signal?.throwIfAborted();
      throw this.#unreachable(reasonOf(cause), cause);
    }
  }

  #unreachable(reason: string, cause?: unknown): RootwardError {
    const problem = `Cannot download ${this.#name} from ${this.#endpoint}: ${reason}.`;
    return new RootwardError("HUB_UNREACHABLE", `${problem} Check the network and HF_ENDPOINT.`, { cause });
  }

  #refusal(status: number, revision: string, file: string): RootwardError {
    // The hub answers alike for a repository that does not exist and one that the caller may not see.
    if (![401, 403, 404].includes(status)) return this.#unreachable(`it answered with status ${status}`);
    const problem = `${this.#endpoint} does not offer ${file} of ${this.#name} at revision ${revision} (status ${status}).`;
    const remedy = "Check the name or the folder's path. For a private or gated model, set HF_TOKEN.";
    return new RootwardError("TRANSFORMER_NOT_FOUND", `${problem} ${remedy}`);
  }
}
