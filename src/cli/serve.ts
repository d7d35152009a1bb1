import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { LoadOptions } from "../entries/index.ts";
import { BUNDLED_MODEL, nodeHost } from "../node/host.ts";
import { backendOption, precisionOption, threadsOption, wholeNumber } from "./options.ts";
import { nextStopSignal } from "./signals.ts";

interface Options extends Pick<LoadOptions, "backend" | "precision"> {
  model?: string[];
  host: string;
  port: number;
  cors?: string[];
  maxQueue: number;
  threads?: number;
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("answer HTTP requests, as UDPipe's REST service does, and serve the playground")
    .option("--model <[name=]file...>", "the models to offer, the default first (default: the bundled English one)")
    .option("--host <address>", "where to listen", "127.0.0.1")
    .option("--port <n>", "0 takes any free port", wholeNumber(0, 65_535), 8001)
    .option("--cors <origins...>", "let pages from these origins, or from any with *, call the server")
    .option("--max-queue <n>", "how many requests may wait or run before others get 503", wholeNumber(1), 128)
    .addOption(threadsOption())
    .addOption(backendOption())
    .addOption(precisionOption())
    .action(serve);
}

function namedPath(given: string): [name: string, path: string] {
  const [, name, path] = (!existsSync(given) && /^([^=/\\]+)=(.+)$/s.exec(given)) || [];
  if (name) return [name, path];
  return [given === BUNDLED_MODEL ? "english-ewt" : basename(given, ".safetensors"), given];
}

async function serve(options: Options): Promise<void> {
  const {
    model = [BUNDLED_MODEL],
    cors = [],
    threads = nodeHost.defaultThreads,
    backend,
    precision,
    ...rest
  } = options;
  const { startServer } = await import("../server/server.ts");
  const paths = model.map(namedPath);
  const origins = cors.map((origin) => origin.replace(/\/$/, ""));
  const server = await startServer({
    ...rest,
    version: manifest.version,
    paths,
    options: { backend, precision },
    origins,
    threads,
  });
  const stopped = nextStopSignal();
  console.error(`Serving ${paths.map(([name]) => name).join(", ")} at ${server.url}`);
  await stopped;
  await server.close();
}
