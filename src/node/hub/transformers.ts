// Finds the files of a pre-trained transformer: in a folder, in the Hugging Face cache, or on the hub.
import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { RootwardError } from "../../document/errors.ts";
import { damagedTransformer } from "../../models/transformer/architecture.ts";
import { readArchitecture } from "../../models/transformer/config.ts";
import type { TransformerSource } from "../../models/transformer/definition.ts";
import type { DownloadControls, TransformerFiles } from "../../pipeline/host.ts";
import { isFolder } from "../folders.ts";
import { checkReadable } from "../read-files.ts";
import { type Environment, HubCache, isCommit, isOn } from "./cache.ts";
import type { HubClient } from "./client.ts";

const FILES = ["config.json", "tokenizer.json", "model.safetensors"] as const;
const [CONFIG, TOKENIZER, WEIGHTS] = FILES;
/** A checkpoint that was saved in shards has this list of them in place of model.safetensors. */
const INDEX = "model.safetensors.index.json";

/** The names of the shards become paths, so they may not lead out of the folder. */
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*\.safetensors$/)) });

const HUB_NAME = /^(\w[\w.-]*\/)?\w[\w.-]*$/;
const REVISION = /^\w[\w.-]*(\/\w[\w.-]*)*$/;

/** `wanted` is a folder, or NAME or NAME@REVISION on the hub. */
export async function findTransformer(
  wanted: string,
  controls: DownloadControls,
  env: Environment = process.env,
): Promise<TransformerFiles> {
  if (isFolder(wanted)) return inFolder(resolve(wanted));
  if (existsSync(wanted)) throw notFound(`${wanted} is a file. Name the folder that holds ${FILES.join(", ")}.`);
  const [name, revision = "main"] = wanted.split(/@(.*)/);
  return onHub(name, revision, controls, env);
}

/** Finds the very checkpoint that a model was trained with. Its folder may have moved to lie beside the model. */
export async function findTransformerAgain(
  source: TransformerSource,
  modelPath: string | null,
  controls: DownloadControls,
  env: Environment = process.env,
): Promise<TransformerFiles> {
  if ("name" in source) return onHub(source.name, source.revision, controls, env);
  const folderName = basename(source.folder.replaceAll("\\", "/"));
  const folders = [source.folder, ...(modelPath === null ? [] : [resolve(dirname(modelPath), folderName)])];
  const present = [...new Set(folders)].filter(isFolder);
  for (const folder of present) {
    const found = await inFolder(folder);
    if (found.source.sha256 === source.sha256) return found;
  }
  if (present.length > 0) {
    const problem = `The transformer in ${present[0]} is not the one that the model was trained with.`;
    throw new RootwardError("TRANSFORMER_CHANGED", `${problem} Restore its files, or train again.`);
  }
  throw notFound(`The model needs the transformer in ${source.folder}. Put that folder back, or beside the model.`);
}

async function inFolder(folder: string): Promise<TransformerFiles & { source: { sha256: string } }> {
  const [hash, paths] = [createHash("sha256"), pathsIn(folder)];
  for (const path of listed(paths)) {
    if (!existsSync(path)) throw lacking(folder, basename(path));
    checkReadable(path);
    if (path === paths.config) readArchitecture(readFileSync(path, "utf8"), folder);
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  }
  return { source: { folder, sha256: hash.digest("hex") }, ...paths };
}

async function onHub(
  name: string,
  revision: string,
  controls: DownloadControls,
  env: Environment,
): Promise<TransformerFiles> {
  if (!HUB_NAME.test(name) || !REVISION.test(revision)) {
    throw notFound(`${name} is neither a folder nor a name on the hub, such as OWNER/NAME or OWNER/NAME@REVISION.`);
  }
  const cache = new HubCache(name, env);
  const at = (commit: string): TransformerFiles => ({
    source: { name, revision: commit },
    ...pathsIn(cache.pathOf(commit, "")),
  });
  const known = cache.commitOf(revision);
  const cached = known !== null && listed(at(known)).every(existsSync) ? at(known) : null;
  // As in huggingface_hub, the older variable counts only if the newer one is unset or empty.
  const offline = isOn(env.HF_HUB_OFFLINE || env.TRANSFORMERS_OFFLINE);
  // A commit never changes, so the hub need not be asked about one that is cached.
  if (cached && (offline || isCommit(revision))) return cached;
  if (offline) {
    const reason = env.HF_HUB_OFFLINE ? "HF_HUB_OFFLINE is set" : "TRANSFORMERS_OFFLINE is set";
    const problem = `${name} at revision ${revision} is not in ${cache.folder}, and ${reason}.`;
    throw notFound(`${problem} Unset it once, and run this again or rootward models --download.`);
  }
  let client: HubClient | undefined;
  try {
    client = new (await import("./client.ts")).HubClient(name, env, controls, cached !== null);
    return at(await download(name, revision, client, cache, controls));
  } catch (error) {
    // An expired token must not shut its owner out of the files that they have already.
    const isUnavailable =
      error instanceof RootwardError && /^(HUB_UNREACHABLE|TRANSFORMER_NOT_FOUND)$/.test(error.code);
    if (cached && isUnavailable) return cached;
    throw error;
  } finally {
    await client?.close();
  }
}

/** Brings what the cache lacks of a revision, and returns its commit. */
async function download(
  name: string,
  revision: string,
  client: HubClient,
  cache: HubCache,
  { onNotice }: DownloadControls,
): Promise<string> {
  let commit = revision;
  /** Downloads the file unless it is cached, and says whether the revision has it. */
  async function bring(file: string): Promise<boolean> {
    if (isCommit(commit) && existsSync(cache.pathOf(commit, file))) return true;
    const remote = await client.describe(commit, file);
    if (!remote) return false;
    commit = remote.commit;
    if (existsSync(cache.pathOf(commit, file))) return true;
    if (file.endsWith(".safetensors")) {
      const size = remote.size === null ? "" : ` (${Math.ceil(remote.size / 1e6).toLocaleString("en")} MB)`;
      onNotice?.(`The transformer ${name} is needed, so its ${file}${size} will now be downloaded to ${cache.folder}.`);
    }
    await cache.store(commit, file, remote.hash, (begun) => client.download(remote, begun));
    return true;
  }
  async function demand(file: string): Promise<void> {
    if (!(await bring(file))) throw lacking(name, file);
  }

  // The small files come first, so that a checkpoint that will not do is turned down before the long download.
  await demand(CONFIG);
  readArchitecture(readFileSync(cache.pathOf(commit, CONFIG), "utf8"), name);
  await demand(TOKENIZER);
  if (!(await bring(WEIGHTS))) {
    if (!(await bring(INDEX))) throw lacking(name, WEIGHTS);
    for (const shard of shardsIn(cache.pathOf(commit, ""))) await demand(shard);
  }
  // The branch moves last, so that a broken download leaves it at the last commit that is whole.
  await cache.setCommit(revision, commit);
  return commit;
}

function shardsIn(folder: string): string[] {
  const text = readFileSync(join(folder, INDEX), "utf8");
  try {
    return [...new Set(Object.values(indexSchema.parse(JSON.parse(text)).weight_map))].sort();
  } catch {
    throw damagedTransformer(folder, `${INDEX} does not map tensors to .safetensors files beside it`);
  }
}

type Paths = Omit<TransformerFiles, "source">;

function pathsIn(folder: string): Paths {
  const isSharded = !existsSync(join(folder, WEIGHTS)) && existsSync(join(folder, INDEX));
  const weights = (isSharded ? shardsIn(folder) : [WEIGHTS]).map((file) => join(folder, file));
  return { config: join(folder, CONFIG), tokenizer: join(folder, TOKENIZER), weights };
}

const listed = ({ config, tokenizer, weights }: Paths): string[] => [config, tokenizer, ...weights];

const notFound = (message: string): RootwardError => new RootwardError("TRANSFORMER_NOT_FOUND", message);

function lacking(name: string, file: string): RootwardError {
  const remedy = `Rootward needs ${FILES.join(", ")}, which \`save_pretrained\` in Python's transformers writes.`;
  return new RootwardError("TRANSFORMER_INCOMPLETE", `The transformer ${name} has no ${file}. ${remedy}`);
}
