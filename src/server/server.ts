// Starting and stopping.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { type AddressInfo, Server } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { RootwardError, UsageError } from "../document/errors.ts";
import { loadParser } from "../entries/index.ts";
import { type AppOptions, createApp, MAX_REQUEST_BYTES } from "./app.ts";
import type { OfferedModel } from "./catalogue.ts";
import { startDispatcher } from "./dispatcher.ts";
import type { WorkerModels } from "./worker.ts";

export interface ServerOptions extends WorkerModels, Pick<AppOptions, "version" | "maxQueue" | "origins"> {
  host: string;
  port: number;
  threads: number;
}

export interface RunningServer {
  url: string;
  /** Takes no more requests, and resolves when the open ones have been answered. */
  close(): Promise<void>;
}

/** A client that stalls must not keep its place in the queue, or keep the server from stopping. */
const STALL_MS = 30_000;

export async function startServer({
  paths,
  options,
  host,
  port,
  threads,
  ...rest
}: ServerOptions): Promise<RunningServer> {
  const models: OfferedModel[] = [];
  for (const [name, path] of paths) {
    if (models.some((model) => model.name === name)) {
      throw new UsageError("BAD_OPTION", `Two models are called ${name}. Name them apart with --model NAME=PATH.`);
    }
    // Loading here reports a bad file at once, and downloads any transformer only once.
    models.push({ name, path, info: (await loadParser(path, options)).info.model });
  }
  const dispatcher = await startDispatcher({ paths, options }, threads);
  const handle = getRequestListener(createApp({ ...rest, models, dispatcher }).fetch);
  const open = new Set<ServerResponse>();
  const limits = {
    maxHeaderSize: MAX_REQUEST_BYTES / 16,
    headersTimeout: STALL_MS,
    requestTimeout: STALL_MS,
    connectionsCheckingInterval: 2000,
  };
  const server = createServer(limits, (request, response) => {
    open.add(response.on("close", () => open.delete(response)));
    if (!server.listening) response.shouldKeepAlive = false;
    void handle(request, response);
  });
  server.on("clientError", (error: NodeJS.ErrnoException, socket) => {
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
    await dispatcher.close();
    const problem = `Cannot listen on ${host}, port ${port} (${(cause as NodeJS.ErrnoException).code}).`;
    throw new RootwardError("CANNOT_LISTEN", `${problem} Choose another --port or --host.`, { cause });
  }

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      // An HTTP server's own close() takes a connection for idle once its answer is written, though not yet sent.
      const closed = once(Server.prototype.close.call(server), "close");
      for (const response of open) response.shouldKeepAlive = false;
      const deadline = performance.now() + STALL_MS;
      const sweep = setInterval(() => {
        if (open.size === 0) server.closeAllConnections();
        if (performance.now() < deadline) return;
        for (const response of open) if (!response.req.complete || response.writableEnded) response.destroy();
      }, 200);
      await closed;
      clearInterval(sweep);
      await dispatcher.close();
    },
  };
}
