// The routes of the server, and the queue that bounds their work.
import { once } from "node:events";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import manifest from "../../package.json" with { type: "json" };
import { RootwardError, UsageError } from "../document/errors.ts";
import { validate } from "../document/settings.ts";
import type { Threads } from "../node/parsing.ts";
import { answer, type ParseRequest } from "./answers.ts";
import { type CallerPolicy, objectionTo } from "./callers.ts";
import { acknowledgementsOf, type Catalogue, findModel, modelThatAnswered, type OfferedModel } from "./catalogue.ts";
import { parametersOf, utf8 } from "./forms.ts";
import { openApi, parseRequest } from "./openapi.ts";
import { addPlayground } from "./playground.ts";
import { udpipeRequest } from "./udpipe-request.ts";
import { MAX_REQUEST_BYTES, queueFull, type Uploads } from "./uploads.ts";

/** This bounds the bodies in the queue, each of which takes several times its size in memory until it is answered. */
const MAX_QUEUED_BYTES = 8 * MAX_REQUEST_BYTES;

/** Requests up to this size are bounded by the length of the queue alone, so that large ones cannot shut them out. */
const SMALL_REQUEST_BYTES = 2 ** 16;

/** A client is dropped if it takes this long to send its request, or reads nothing of its answer for this long. */
export const STALL_MS = 30_000;

export interface AppOptions {
  catalogue: Catalogue;
  threads: Threads;
  uploads: Uploads;
  /** How many requests may be in hand at once, from the last byte of their body to the last of their answer. */
  maxQueue: number;
  policy: CallerPolicy;
  isStopping(): boolean;
}

type Exchange = Context<{ Bindings: HttpBindings }>;

const STATUS_OF = {
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  REQUEST_TOO_LARGE: 413,
  SERVER_FAULT: 500,
  QUEUE_FULL: 503,
} as const;

function refusal(context: Exchange, error: RootwardError): Response {
  const { code, message } = error;
  const status = STATUS_OF[code as keyof typeof STATUS_OF] ?? 400;
  if (status === 503) context.header("Retry-After", "1");
  context.header("X-Content-Type-Options", "nosniff");
  return context.req.path === "/parse"
    ? context.json({ error: { code, message } }, status)
    : context.text(`${message}\n`, status);
}

export const stopping = (): RootwardError =>
  new RootwardError("QUEUE_FULL", "The server is stopping. Send the request again when it is back.");

/**
 * Returns a signal that aborts once the answer is sent or the client has gone. It listens to the socket too, because a
 * pipelined response that waits behind another gets no event of its own when the connection closes.
 */
function endOf({ env: { incoming, outgoing } }: Exchange): AbortSignal {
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
    // Broken JSON gets the same message as JSON that is not an object.
  }
  throw new UsageError("BAD_JSON", 'The body must be a JSON object, such as {"text": "It works."}.');
}

export function createApp(options: AppOptions): Hono<{ Bindings: HttpBindings }> {
  const { catalogue, threads, uploads, maxQueue, policy, isStopping } = options;
  const { models } = catalogue;
  const app = new Hono<{ Bindings: HttpBindings }>();
  let [queued, queuedBytes] = [0, 0];
  const hasRoomFor = (bytes: number): boolean =>
    queued < maxQueue && (bytes <= SMALL_REQUEST_BYTES || queuedBytes < MAX_QUEUED_BYTES);

  const queuing =
    (handle: (context: Exchange, body: Uint8Array, end: AbortSignal) => Promise<string>) =>
    async (context: Exchange): Promise<Response> => {
      if (isStopping()) throw stopping();
      const end = endOf(context);
      const ended = once(end, "abort");
      const body = await uploads.receive(context.env.incoming);
      const bytes = body.length;
      if (!hasRoomFor(bytes)) throw queueFull();
      queued++;
      queuedBytes += bytes;
      try {
        const json = await handle(context, body, end);
        return context.body(json, 200, { "Content-Type": "application/json" });
      } finally {
        // An answer is many times the size of its request, so it keeps its place until it is read or times out.
        context.env.outgoing.setTimeout(STALL_MS);
        void ended.then(() => {
          queued--;
          queuedBytes -= bytes;
        });
      }
    };

  /** Writes an answer whose main value has the given key, after the fields that `describe` gives for its model. */
  async function run(
    request: ParseRequest,
    wanted = "",
    key: string,
    end: AbortSignal,
    describe = (_model: OfferedModel) => ({}),
  ) {
    const asked = wanted === "" ? null : findModel(models, wanted);
    const { json, warnings, languages } = await answer(request, await catalogue.load(asked), threads, end);
    const model = asked ?? modelThatAnswered(catalogue, languages);
    const fields = { model: model.name, ...describe(model), ...(warnings.length > 0 && { warnings }) };
    return `${JSON.stringify(fields).slice(0, -1)},"${key}":${json}}`;
  }

  app.use(async (context, next) => {
    const objection = objectionTo(context.env.incoming.headers, context.req.path, policy);
    return objection === null ? next() : refusal(context, new RootwardError("FORBIDDEN", objection));
  });
  const { origins } = policy;
  if (origins.length > 0) app.use(cors({ origin: origins.includes("*") ? "*" : [...origins] }));
  app.get("/health", (context) => {
    if (!isStopping() && hasRoomFor(MAX_REQUEST_BYTES)) return context.json({ status: "ok", queued });
    return context.json({ status: isStopping() ? "stopping" : "busy", queued }, 503, { "Retry-After": "1" });
  });
  app.get("/openapi.json", (context) => context.json(openApi(manifest.version)));
  app.on(["GET", "POST"], "/models", (context) =>
    context.json({
      models: Object.fromEntries(models.map((model) => [model.name, model.stages])),
      default_model: models[0].name,
    }),
  );
  app.on(
    ["GET", "POST"],
    "/process",
    queuing(async (context, body, end) => {
      const parameters = await parametersOf(context.req.url, context.req.header("Content-Type") ?? "", body);
      const describe = (model: OfferedModel) => ({ acknowledgements: acknowledgementsOf(model) });
      return run(udpipeRequest(parameters), parameters.get("model"), "result", end, describe);
    }),
  );
  app.post(
    "/parse",
    queuing(async (_context, body, end) => {
      const { text, sentences, model: wanted, ...options } = validate(parseRequest, jsonOf(body), "option");
      const input = text ?? sentences;
      if (input === undefined || (text !== undefined && sentences))
        throw new UsageError("BAD_OPTION", "Give either text or sentences.");
      return run({ input, options }, wanted, "sentences", end);
    }),
  );
  addPlayground(app as unknown as Hono);

  const routes = "GET /models, GET or POST /process, POST /parse, GET /openapi.json and GET /health";
  app.notFound((context) =>
    refusal(
      context,
      new RootwardError("NOT_FOUND", `There is no such route for ${context.req.method}. There are ${routes}.`),
    ),
  );
  app.onError((error, context) => {
    if (error instanceof RootwardError) return refusal(context, error);
    // A client that has gone has aborted its own request, which is no fault of the server.
    if (!context.env.incoming.readableAborted && error.name !== "AbortError") console.error(error);
    return refusal(context, new RootwardError("SERVER_FAULT", "The server failed. Its log says why."));
  });
  return app;
}
