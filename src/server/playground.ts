// The playground's files, and no others.
import { readdirSync, readFileSync } from "node:fs";
import type { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { BUNDLED_MODEL, modelPath } from "../node/host.ts";
import { packagePath } from "../node/package.ts";

export function addPlayground(app: Pick<Hono, "get">): void {
  const folder = ["dist", "web"];
  const files = new Map(readdirSync(packagePath(...folder)).map((name) => [`/${name}`, packagePath(...folder, name)]));
  files.set("/", packagePath(...folder, "index.html"));
  files.set("/models/english.safetensors", modelPath(BUNDLED_MODEL));
  for (const [route, path] of files) {
    let content: Uint8Array<ArrayBuffer> | undefined;
    app.get(route, (context) => {
      content ??= readFileSync(path);
      return context.body(content, 200, { "Content-Type": getMimeType(path) ?? "application/octet-stream" });
    });
  }
}
