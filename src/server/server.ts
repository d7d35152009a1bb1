// The entry `rootward/server`: starting and stopping.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { type AddressInfo, Server, type Socket } from "node:net";
import { getRequestListener } from "@hono/node-server";
import * as z from "zod";
import { RootwardError } from "../document/errors.ts";
import { validate } from "../document/settings.ts";
import type { LoadOptions } from "../entries/index.ts";
import { nodeHost } from "../node/host.ts";
import { type Languages, startThreads, type Threads } from "../node/parsing.ts";
import { answer } from "./answers.ts";
import { createApp, STALL_MS, stopping } from "./app.ts";
import { isLoopback, normalOrigin } from "./callers.ts";
import { openCatalogue } from "./catalogue.ts";
import { createDispatcher } from "./dispatcher.ts";
import { createUploads, MAX_REQUEST_BYTES } from "./uploads.ts";

/** Once the server is stopping, an upload may pause for this long, and must be whole within the second time. */
const [LAST_PAUSE_MS, LAST_UPLOAD_MS] = [1000, 5000];

/** Each connection may hold unfinished headers, so only this many are kept beside those of the queue. */
const MAX_WAITING_CONNECTIONS = 1024;

/** These options mirror the flags of `rootward serve`. */
export interface ServerOptions extends Omit<LoadOptions, "signal" | "readers"> {
  /** Each is a language or a path, or NAME=PATH. The first is the default. Without them, all ready models of one size are offered. */
  model?: readonly string[];
  host?: string;
  /** The default is 8001, and 0 takes any free port. */
  port?: number;
  cors?: readonly string[];
  maxQueue?: number;
  threads?: number;
}

const serverOptions = z.strictObject({
  model: z.array(z.string()).min(1).optional(),
  host: z.string().default("127.0.0.1"),
  port: z.int().min(0).max(65_535).default(8001),
  cors: z.array(z.string()).default([]),
  maxQueue: z.int().min(1).default(128),
  threads: z.int().min(1).max(256).optional(),
  backend: z.custom<LoadOptions["backend"]>().optional(),
  precision: z.custom<LoadOptions["precision"]>().optional(),
  large: z.custom<LoadOptions["large"]>().optional(),
  onProgress: z.custom<LoadOptions["onProgress"]>().optional(),
  onNotice: z.custom<LoadOptions["onNotice"]>().optional(),
});

export interface RunningServer {
  url: string;
  /** The names of the models, the default first. */
  models: string[];
  /** Takes no more requests, and resolves when the open ones have been answered. */
  close(): Promise<void>;
}

/** A thread builds a model for its first job, so each gets one before any request must wait for that. */
async function warmThreads(models: Languages, count: number): Promise<Threads> {
  const threads = startThreads(nodeHost, count, { spareThreads: 1 });
  const warm = () => answer({ input: [["1"]], options: {} }, models, threads, new AbortController().signal);
  await Promise.all(Array.from({ length: count }, warm)).catch(async (error: unknown) => {
    await threads.close();
    throw error;
  });
  return threads;
}

/** Loads the models, and resolves once the server is listening. */
export async function serve(given: ServerOptions = {}): Promise<RunningServer> {
  const {
    model,
    host,
    port,
    cors,
    maxQueue,
    threads = nodeHost.defaultThreads,
    ...options
  } = validate(serverOptions, given, "option");
  const catalogue = await openCatalogue(model, options);
  const pool = await warmThreads(await catalogue.load(null), threads);
  const open = new Set<ServerResponse>();
  const limits = {
    maxHeaderSize: MAX_REQUEST_BYTES / 16,
    headersTimeout: STALL_MS,
    requestTimeout: STALL_MS,
    connectionsCheckingInterval: 2000,
  };
  const server = createServer(limits);
  const connections = new Set<Socket>();
  server.on("connection", (socket) => {
    connections.add(socket.on("close", () => connections.delete(socket)));
    if (connections.size <= maxQueue + MAX_WAITING_CONNECTIONS) return;
    // The oldest connection that is owed no answer makes room, since refusing the new one would reward stalling.
    const owed = new Set([...open].filter(({ req }) => req.complete).map(({ req }) => req.socket));
    [...connections].find((other) => !owed.has(other) && !other.destroyed)?.destroy();
  });
  server.on("clientError", (error: NodeJS.ErrnoException, socket) => {
    // A browser opens spare connections, and would take an answer on a silent one for that to its next request.
    if ((socket as Socket).bytesRead === 0) return socket.destroy();
    const [status, text] =
      error.code === "HPE_HEADER_OVERFLOW"
        ? ["413 Content Too Large", `The address is over the limit of ${limits.maxHeaderSize} bytes. Use POST.`]
        : ["400 Bad Request", "The request is not valid HTTP, or came too slowly. Percent-encode the address."];
    socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Type: text/plain\r\n\r\n${text}\n`);
    setTimeout(() => socket.destroy(), 1000).unref();
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    await pool.close();
    const problem = `Cannot listen on ${host}, port ${port} (${(cause as NodeJS.ErrnoException).code}).`;
    throw new RootwardError("CANNOT_LISTEN", `${problem} Choose another \`port\` or \`host\`.`, { cause });
  }

  const bound = server.address() as AddressInfo;
  const uploads = createUploads();
  const app = createApp({
    catalogue,
    threads: createDispatcher(pool),
    uploads,
    maxQueue,
    policy: { origins: cors.map(normalOrigin), loopbackHost: isLoopback(bound.address) ? host : null },
    isStopping: () => !server.listening,
  });
  // By default the listener would replace the global Request and Response of the program that called `serve`.
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  server.on("request", (request, response) => {
    open.add(response.on("close", () => open.delete(response)));
    if (!server.listening) response.shouldKeepAlive = false;
    void handle(request, response);
  });

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${bound.port}`,
    models: catalogue.models.map(({ name }) => name),
    async close() {
      // http.Server's close() would cut off answers that are written but not yet sent, so net.Server's is called.
      const closed = once(Server.prototype.close.call(server), "close");
      for (const response of open) response.shouldKeepAlive = false;
      const stoppedAt = performance.now();
      const sweep = setInterval(() => {
        if (open.size === 0) server.closeAllConnections();
        const now = performance.now();
        uploads.dropSilentSince(now < stoppedAt + LAST_UPLOAD_MS ? now - LAST_PAUSE_MS : now, stopping());
        if (now > stoppedAt + STALL_MS) for (const response of open) if (response.headersSent) response.destroy();
      }, 200);
      await closed;
      clearInterval(sweep);
      await pool.close();
    },
  };
}
