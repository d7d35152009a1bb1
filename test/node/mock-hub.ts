import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

async function listen(handler, onFinished = onTestFinished, onConnect = () => {}) {
  const server = createServer(handler).on("connect", onConnect).listen(0, "127.0.0.1");
  await once(server, "listening");
  onFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export const hashOf = (name, content) =>
  name.endsWith(".safetensors")
    ? createHash("sha256").update(content).digest("hex")
    : createHash("sha1")
        .update(`blob ${Buffer.byteLength(content)}\0`)
        .update(content)
        .digest("hex");

/**
 * A hub on loopback, for one test or until another hook, that offers `owner/tiny`. Like the real one, it sends large files to a storage host
 * and answers for a repository's former name with a redirect. A test may change any field of the result.
 * Each function in `script` answers one request to the storage in its place, as `(response, content, from)`.
 */
export async function mockHub(files, onFinished = onTestFinished) {
  const hub = {
    url: "",
    main: "a".repeat(40),
    commits: {},
    token: null,
    fault: null,
    limit: null,
    script: [],
    requests: [],
  };
  hub.commits[hub.main] = files;

  const storage = await listen((request, response) => {
    hub.requests.push({ host: "storage", method: request.method, token: request.headers.authorization });
    const [, commit, file] = request.url.split("/");
    const content = Buffer.from(hub.commits[commit][file]);
    const from = Number(/bytes=(\d+)/.exec(request.headers.range ?? "")?.[1] ?? 0);
    if (hub.script.length > 0) return hub.script.shift()(response, content, from);
    if (hub.fault === "cut once" && from > 0) {
      const range = `bytes ${from}-${content.length - 1}/${content.length}`;
      return response.writeHead(206, { "content-range": range }).end(content.subarray(from));
    }
    response.setHeader("content-length", content.length);
    if (hub.fault === "corrupt") content[content.length - 1] ^= 1;
    if (hub.fault?.startsWith("cut")) response.write(content.subarray(0, 1000), () => response.destroy());
    else if (hub.fault === "stall") response.write(content.subarray(0, 1000));
    else response.end(content);
  }, onFinished);

  hub.url = await listen((request, response) => {
    const [, name, revision, file] = /^\/(.*)\/resolve\/(.*)\/(.*)$/.exec(request.url);
    const { method, headers } = request;
    hub.requests.push({ host: "hub", method, file, token: headers.authorization });
    const answer = (status, fields = {}, body = "") => response.writeHead(status, fields).end(body);
    if (hub.fault === "down") return answer(503);
    if (hub.fault === "busy" && hub.requests.length % 4 === 1) return answer(429, { "retry-after": "0" });
    if (hub.limit) return answer(429, hub.limit);
    if (hub.fault === "portal") return answer(200, { etag: '"../../x"' }, "<html>");
    if (name === "former") return answer(307, { location: `/owner/tiny/resolve/${revision}/${file}` });
    if (name !== "owner/tiny" || (hub.token && headers.authorization !== `Bearer ${hub.token}`)) return answer(401);
    const commit = revision === "main" ? hub.main : revision;
    if (!hub.commits[commit]) return answer(404, { "x-error-code": "RevisionNotFound" });
    const content = hub.commits[commit][file];
    if (!content) return answer(404, { "x-error-code": "EntryNotFound" });
    const [etag, size] = [`"${hashOf(file, content)}"`, Buffer.byteLength(content)];
    response.setHeader("x-repo-commit", commit);
    if (!file.endsWith(".safetensors")) return answer(200, { etag, "content-length": size }, content);
    answer(302, { location: `${storage}/${commit}/${file}`, "x-linked-etag": etag, "x-linked-size": size });
  }, onFinished);
  return hub;
}

/** A proxy on loopback that tunnels to other ports of loopback, and notes them. */
export async function mockProxy() {
  const targets = [];
  const url = await listen(undefined, onTestFinished, (request, client) => {
    targets.push(request.url);
    const server = connect(Number(request.url.split(":")[1]), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(server).pipe(client);
    });
    for (const socket of [client, server]) socket.on("error", () => {});
  });
  return { url, targets };
}
