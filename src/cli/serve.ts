import type { Command } from "commander";
import type { ServerOptions } from "../server/server.ts";
import { showingDownloads } from "./downloads.ts";
import { backendOption, largeOption, precisionOption, threadsOption, wholeNumber } from "./options.ts";
import { nextStopSignal } from "./signals.ts";
import { say } from "./terminal.ts";

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("answer HTTP requests, as UDPipe's REST service does, and serve the playground")
    .option(
      "--model <[name=]file...>",
      "languages or files to offer, the default first (default: all small ones, or all large)",
    )
    .addOption(largeOption())
    .option("--host <address>", "where to listen", "127.0.0.1")
    .option("--port <n>", "0 takes any free port", wholeNumber(0, 65_535), 8001)
    .option("--cors <origins...>", "let pages from these origins, or from any with *, call the server")
    .option("--max-queue <n>", "how many requests may wait or run before others get 503", wholeNumber(1), 128)
    .addOption(threadsOption())
    .addOption(backendOption())
    .addOption(precisionOption())
    .action(serve);
}

async function serve(options: ServerOptions): Promise<void> {
  const { serve: start } = await import("../server/server.ts");
  const server = await showingDownloads((controls) => start({ ...options, ...controls }));
  const stopped = nextStopSignal();
  say(`Serving ${server.models.join(", ")} at ${server.url}`);
  await stopped;
  await server.close();
}
