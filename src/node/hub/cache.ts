// The Hugging Face cache, laid out as Python's `huggingface_hub` does it, so that both use one copy of a model:
//   models--OWNER--NAME/blobs/HASH               the content
//   models--OWNER--NAME/snapshots/COMMIT/FILE    a link to a blob
//   models--OWNER--NAME/refs/BRANCH              a commit
import { createReadStream, existsSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { mkdir, rename, symlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onExit } from "signal-exit";
import { RootwardError } from "../../document/errors.ts";
import { explained } from "../file-errors.ts";
import { temporaryBeside, writeFileAtomically } from "../write-files.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export const isCommit = (revision: string): boolean => /^[0-9a-f]{40}$/.test(revision);

export const isOn = (flag: string | undefined): boolean => /^(1|true|yes|on)$/i.test(flag ?? "");

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir());

export const hubHome = (env: Environment): string =>
  expandHome(env.HF_HOME || join(env.XDG_CACHE_HOME || "~/.cache", "huggingface"));

/** Takes the bytes that an earlier attempt brought, and gives the rest of the file. */
export type Download = (begun: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;

/** A download that throws this has brought bytes that are not worth keeping. */
export class Corrupt extends RootwardError {}

/**
 * What has come is kept if the download fails or the process ends. The next attempt takes it over by renaming it, so no
 * two processes ever write to one file.
 */
async function writeResumably(path: string, download: Download): Promise<void> {
  const [own, kept] = [temporaryBeside(path), `${path}.partial`];
  function keep(): void {
    if (statSync(own, { throwIfNoEntry: false })?.size) renameSync(own, kept);
    else rmSync(own, { force: true });
  }
  const cancel = onExit(keep);
  try {
    await rename(kept, own).catch(() => writeFile(own, ""));
    await writeFile(own, download(createReadStream(own)), { flag: "a", flush: true });
    await rename(own, path);
  } catch (error) {
    if (error instanceof Corrupt) rmSync(own);
    keep();
    throw explained(error, "write", path);
  } finally {
    cancel();
  }
}

/** Reads and writes one repository's part of the cache. */
export class HubCache {
  readonly folder: string;

  constructor(name: string, env: Environment) {
    const root = expandHome(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(hubHome(env), "hub"));
    this.folder = join(root, `models--${name.replace("/", "--")}`);
  }

  pathOf(commit: string, file: string): string {
    return join(this.folder, "snapshots", commit, file);
  }

  /** Returns the commit that a revision stood for when it was last downloaded. */
  commitOf(revision: string): string | null {
    if (isCommit(revision)) return revision;
    const ref = join(this.folder, "refs", revision);
    const commit = existsSync(ref) ? readFileSync(ref, "utf8").trim() : "";
    return isCommit(commit) ? commit : null;
  }

  async setCommit(revision: string, commit: string): Promise<void> {
    if (this.commitOf(revision) === commit) return;
    await writeFileAtomically(await withFolder(join(this.folder, "refs", revision)), [commit]);
  }

  /** Stores a file of a commit. `download` is called only if the blob is new. */
  async store(commit: string, file: string, hash: string, download: Download): Promise<void> {
    const blob = await withFolder(join(this.folder, "blobs", hash));
    if (!existsSync(blob)) await writeResumably(blob, download);
    const link = await withFolder(this.pathOf(commit, file));
    // Another process may be storing the same file, or reading it already, so the link is replaced in one step.
    const temporary = temporaryBeside(link);
    try {
      // Windows lets few users make links.
      await symlink(relative(dirname(link), blob), temporary).catch(() => rename(blob, temporary));
      await rename(temporary, link);
    } catch (error) {
      if (!existsSync(link)) throw explained(error, "write", link);
    }
  }
}

async function withFolder(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
    throw explained(error, "write", path);
  });
  return path;
}
