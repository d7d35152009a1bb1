// A request's parameters, from its address and from a body of either kind of form.
import { Readable } from "node:stream";
import { Busboy } from "@fastify/busboy";
import { RootwardError } from "../document/errors.ts";
import { decodeFile } from "../node/encodings.ts";

const badForm = (problem: string): RootwardError => new RootwardError("BAD_FORM", problem);

function urlEncoded(text: string): [string, string][] {
  const decoded = (part: string): string => {
    try {
      // A client that sends "100%" as it is means just that.
      return decodeURIComponent(part.replaceAll("+", " ").replace(/%(?![\da-f]{2})/gi, "%25"));
    } catch {
      throw badForm("A parameter has bytes that are not UTF-8. Encode the text as UTF-8.");
    }
  };
  return text.split("&").map((pair) => {
    const equals = pair.includes("=") ? pair.indexOf("=") : pair.length;
    return [decoded(pair.slice(0, equals)), decoded(pair.slice(equals + 1))];
  });
}

/** A part of a form is decoded like any file: it may have a byte-order mark, and an error names any other kind. */
async function textOf(bytes: AsyncIterable<Uint8Array>, name: string): Promise<string> {
  let text = "";
  for await (const chunk of decodeFile(bytes, { file: name, format: "text" })) text += chunk;
  return text;
}

async function multipart(body: Uint8Array, contentType: string): Promise<[string, string][]> {
  const parts: [string, Buffer[]][] = [];
  await new Promise((resolve, reject) => {
    const form = new Busboy({
      headers: { "content-type": contentType },
      isPartAFile: () => true,
      limits: { parts: 100 },
    });
    form.on("file", (name, content) => {
      const chunks: Buffer[] = [];
      parts.push([name, chunks]);
      content.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
    });
    form
      .on("finish", () => resolve(null))
      .on("error", reject)
      .end(body);
  }).catch(() => {
    throw badForm("The multipart form cannot be read. Check its boundary.");
  });
  return Promise.all(parts.map(async ([name, chunks]) => [name, await textOf(Readable.from(chunks), name)]));
}

export async function parametersOf(url: string, contentType: string, body: Uint8Array): Promise<Map<string, string>> {
  const all = urlEncoded(new URL(url).search.slice(1)).concat(await inBody(contentType, body));
  if (new Set(all.flatMap(([name, value]) => (name === "data" ? value : []))).size > 1)
    throw badForm("The request has more than one text under data. Join them, or send a request for each.");
  return new Map(all);
}

async function inBody(contentType: string, body: Uint8Array): Promise<[string, string][]> {
  if (body.length === 0) return [];
  if (/^multipart\/form-data/i.test(contentType)) return multipart(body, contentType);
  if (contentType === "" || /^application\/x-www-form-urlencoded/i.test(contentType)) return urlEncoded(utf8(body));
  throw badForm(
    "Send the parameters as application/x-www-form-urlencoded or multipart/form-data. JSON goes to /parse.",
  );
}

export function utf8(body: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(body);
  } catch {
    throw badForm("The request has bytes that are not UTF-8. Encode the text as UTF-8.");
  }
}
