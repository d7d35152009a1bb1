// All the slow work happens here, so that the page never waits.
import { browserHost } from "../src/browser/host.ts";
import { RootwardError } from "../src/document/errors.ts";
import { NGRAM_FILE } from "../src/node/languages/ngrams.ts";
import { openModel } from "../src/pipeline/load-parser.ts";
import type { LoadedModel } from "../src/pipeline/shared-model.ts";
import { type Call, nameOfModel, READY, type Reply } from "./client.ts";
import { createEngine } from "./model/engine.ts";
import { fetchNgramFile } from "./ngram-file.ts";

/** A download that brings nothing for this long is given up. */
const PATIENCE_SECONDS = 15;

const reply = (message: Reply): void => postMessage(message);
const models = new Map<string, Promise<LoadedModel>>();

async function load(model: string | File): Promise<LoadedModel> {
  const [name, stall] = [nameOfModel(model), new AbortController()];
  const silence = new RootwardError("DOWNLOAD_FAILED", `The server has sent nothing for ${PATIENCE_SECONDS} seconds.`);
  let timer: ReturnType<typeof setTimeout> | undefined;
  function onProgress({ bytes, totalBytes }: { bytes: number; totalBytes: number }): void {
    reply({ loading: { name, share: bytes / totalBytes } });
    clearTimeout(timer);
    if (typeof model === "string") timer = setTimeout(() => stall.abort(silence), 1000 * PATIENCE_SECONDS);
  }
  try {
    onProgress({ bytes: 0, totalBytes: 0 });
    const file = `models/${READY.find(({ code }) => code === model)?.name}.safetensors`;
    const source = typeof model === "string" ? file : new Uint8Array(await model.arrayBuffer());
    return await openModel(browserHost, source, { signal: stall.signal, onProgress });
  } catch (error) {
    const { code, message } = error as RootwardError;
    throw new RootwardError(code, `${name} could not be loaded. ${message}`);
  } finally {
    clearTimeout(timer);
    reply({ loading: null });
  }
}

/** A file comes as a new object with each message, so it is known by its name, size and date. */
function open(model: string | File): Promise<LoadedModel> {
  const key = typeof model === "string" ? model : `${model.name} ${model.size} ${model.lastModified}`;
  const loading = models.get(key) ?? load(model);
  models.set(key, loading);
  loading.catch(() => models.delete(key));
  return loading;
}

const prepareDetector = (): Promise<boolean> => fetchNgramFile(NGRAM_FILE);
const engine = createEngine({ host: browserHost, ready: READY, open, prepareDetector });

addEventListener("message", ({ data: { id, task, inputs } }: MessageEvent<Call>) => {
  (engine[task] as (...inputs: unknown[]) => Promise<unknown>)(...inputs).then(
    (result) => reply({ id, result }),
    ({ code, message }: RootwardError) => reply({ id, code, message }),
  );
});
