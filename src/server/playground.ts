// The playground's files, and no others.
import { readdirSync, readFileSync } from "node:fs";
import type { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { packagePath } from "../node/package.ts";

export function addPlayground(app: Pick<Hono, "get">): void {
  const folder = ["dist", "web"];
  const files = new Map(readdirSync(packagePath(...folder)).map((name) => [`/${name}`, packagePath(...folder, name)]));
  files.set("/", packagePath(...folder, "index.html"));
  for (const name of readdirSync(packagePath("models")))
    if (name.endsWith(".safetensors")) files.set(`/models/${name}`, packagePath("models", name));
  for (const [route, path] of files) {
    let content: Uint8Array<ArrayBuffer> | undefined;
    app.get(route, (context) => {
      content ??= readFileSync(path);
      return context.body(content, 200, { "Content-Type": getMimeType(path) ?? "application/octet-stream" });
    });
  }
}
