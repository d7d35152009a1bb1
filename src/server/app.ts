// The routes.
import { once } from "node:events";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import manifest from "../../package.json" with { type: "json" };
import { RootwardError, UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import { validate } from "../document/settings.ts";
import { acknowledgementsOf, findModel, type OfferedModel } from "./catalogue.ts";
import type { Dispatch } from "./dispatcher.ts";
import { parametersOf, utf8 } from "./forms.ts";
import type { Job } from "./jobs.ts";
import { openApi, parseRequest } from "./openapi.ts";
import { addPlayground } from "./playground.ts";
import { udpipeJob } from "./udpipe-request.ts";

export const MAX_REQUEST_BYTES = 4 * 2 ** 20;

/** The bodies of all the requests in hand. Each takes several times its size in memory until its answer is sent. */
const MAX_QUEUED_BYTES = 8 * MAX_REQUEST_BYTES;

/** Large requests must not shut out these, which the length of the queue bounds well enough. */
const SMALL_REQUEST_BYTES = 2 ** 16;

/** A client that stalls must not keep its place in the queue, or keep the server from stopping. */
export const STALL_MS = 30_000;

export interface AppOptions {
  models: readonly OfferedModel[];
  dispatch: Dispatch;
  /** How many requests may be in hand at once, from their first byte to the last of their answer. */
  maxQueue: number;
  origins: readonly string[];
}

type Call = Context<{ Bindings: HttpBindings }>;

const STATUS_OF = { NOT_FOUND: 404, REQUEST_TOO_LARGE: 413, SERVER_FAULT: 500, QUEUE_FULL: 503 } as const;

function refusal(call: Call, { code, message }: RootwardError): Response {
  const status = STATUS_OF[code as keyof typeof STATUS_OF] ?? 400;
  if (status === 503) call.header("Retry-After", "1");
  call.header("X-Content-Type-Options", "nosniff");
  return call.req.path === "/parse"
    ? call.json({ error: { code, message } }, status)
    : call.text(`${message}\n`, status);
}

const queueFull = (): RootwardError => new RootwardError("QUEUE_FULL", "The server is busy. Try again in a moment.");

/** `admit` is told of each chunk's size, and may refuse it. */
async function bodyOf({ env: { incoming } }: Call, admit: (bytes: number) => void): Promise<Uint8Array> {
  const tooLarge = (): RootwardError =>
    new RootwardError(
      "REQUEST_TOO_LARGE",
      `The request is over the limit of ${count(MAX_REQUEST_BYTES, "byte")}. Send the text in parts.`,
    );
  if (Number(incoming.headers["content-length"]) > MAX_REQUEST_BYTES) throw tooLarge();
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > MAX_REQUEST_BYTES) throw tooLarge();
    admit(chunk.length);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Aborts once the answer is sent or the client has gone. An answer that waits behind another hears only of the socket. */
function endOf({ env: { incoming, outgoing } }: Call): AbortSignal {
  const end = new AbortController();
  const { socket } = incoming;
  function abort(): void {
    socket.off("close", abort);
    end.abort();
  }
  socket.setMaxListeners(0).on("close", abort);
  outgoing.on("close", abort);
  return end.signal;
}

function jsonOf(body: Uint8Array): object {
  const text = utf8(body);
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {
    // Both faults have one remedy.
  }
  throw new UsageError("BAD_JSON", 'The body must be a JSON object, such as {"text": "It works."}.');
}

export function createApp({ models, dispatch, maxQueue, origins }: AppOptions): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  let [queued, queuedBytes] = [0, 0];

  const queuing =
    (handle: (call: Call, body: Uint8Array, end: AbortSignal) => Promise<string>) =>
    async (call: Call): Promise<Response> => {
      if (queued >= maxQueue) throw queueFull();
      let ownBytes = 0;
      function admit(bytes: number): void {
        ownBytes += bytes;
        queuedBytes += bytes;
        if (queuedBytes > MAX_QUEUED_BYTES && ownBytes > SMALL_REQUEST_BYTES) throw queueFull();
      }
      queued++;
      const end = endOf(call);
      const ended = once(end, "abort");
      try {
        const answer = await handle(call, await bodyOf(call, admit), end);
        return call.body(answer, 200, { "Content-Type": "application/json" });
      } finally {
        // An answer is many times its request, so one that nobody reads must count, and must not be kept for ever.
        call.env.outgoing.setTimeout(STALL_MS);
        void ended.then(() => {
          queued--;
          queuedBytes -= ownBytes;
        });
      }
    };

  async function run(job: Job, end: AbortSignal): Promise<string> {
    const outcome = await dispatch(job, end);
    if ("json" in outcome) return outcome.json;
    throw "fault" in outcome ? new RootwardError(outcome.fault.code, outcome.fault.message) : new Error(outcome.bug);
  }

  if (origins.length > 0) app.use(cors({ origin: origins.includes("*") ? "*" : [...origins] }));
  app.get("/health", (call) => call.json({ status: "ok", queued }));
  app.get("/openapi.json", (call) => call.json(openApi(manifest.version)));
  app.on(["GET", "POST"], "/models", (call) =>
    call.json({
      models: Object.fromEntries(models.map((model) => [model.name, model.stages])),
      default_model: models[0].name,
    }),
  );
  app.on(
    ["GET", "POST"],
    "/process",
    queuing(async (call, body, end) => {
      const parameters = await parametersOf(call.req.url, call.req.header("Content-Type") ?? "", body);
      const model = findModel(models, parameters.get("model"));
      const result = await run(udpipeJob(parameters, model.name), end);
      return `{"model":${JSON.stringify(model.name)},"acknowledgements":${JSON.stringify(acknowledgementsOf(model))},"result":${result}}`;
    }),
  );
  app.post(
    "/parse",
    queuing(async (_call, body, end) => {
      const { text, sentences, model: wanted, ...options } = validate(parseRequest, jsonOf(body), "option");
      const input = text ?? sentences;
      if (input === undefined || (text !== undefined && sentences))
        throw new UsageError("BAD_OPTION", "Give either text or sentences.");
      const model = findModel(models, wanted).name;
      return `{"model":${JSON.stringify(model)},"sentences":${await run({ model, input, options }, end)}}`;
    }),
  );
  addPlayground(app as unknown as Hono);

  const routes = "GET /models, GET or POST /process, POST /parse, GET /openapi.json and GET /health";
  app.notFound((call) =>
    refusal(
      call,
      new RootwardError("NOT_FOUND", `There is no such route for ${call.req.method}. There are ${routes}.`),
    ),
  );
  app.onError((error, call) => {
    if (error instanceof RootwardError) return refusal(call, error);
    if (!call.env.incoming.readableAborted) console.error(error);
    return refusal(call, new RootwardError("SERVER_FAULT", "The server failed. Its log says why."));
  });
  return app;
}
