import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { isLoopback, objectionTo } from "../../src/server/callers.ts";
import { serve } from "../../src/server/server.ts";

const cors = ["https://App.example:443/", "https://parser.example"];
const server = await serve({ port: 0, threads: 1, model: ["en"], cors });
afterAll(server.close);

/** Every request goes to the test's own server, and only the headers name other hosts. */
async function ask(headers, path = "/process?tokenizer&output=horizontal&data=Ahoy") {
  const [answer] = await once(request(`${server.url}${path}`, { headers }).end(), "response");
  return [answer.statusCode, await text(answer)];
}

test.each([
  {},
  { host: "LOCALHOST:9000" },
  { host: "[::1]:8001" },
  { host: "rootward.localhost" },
  { host: "parser.example" },
  { origin: server.url },
  { origin: "http://localhost:9000", host: "localhost:9000" },
  { origin: "https://app.example" },
  { origin: "https://proxy.example", "sec-fetch-site": "same-origin" },
  { "sec-fetch-site": "none" },
  { "sec-fetch-site": "cross-site", referer: "https://app.example/page" },
])("a request with %j is served", async (headers) =>
  expect(await ask(headers)).toEqual([200, expect.stringContaining("Ahoy")]),
);

test.each([
  { origin: "https://other.example" },
  { origin: "null" },
  { origin: "http://127.0.0.1:1" },
  { origin: "http://app.example" },
  { host: "other.example" },
  { host: "localhost.other.example" },
  { host: "127.0.0.1.other.example" },
  { host: "other.example", origin: "http://other.example", "sec-fetch-site": "same-origin" },
  { "sec-fetch-site": "cross-site" },
])("a request with %j is refused, with the remedy", async (headers) =>
  expect(await ask(headers)).toEqual([403, expect.stringContaining("`cors`")]),
);

test("a link from another site opens the playground", async () =>
  expect((await ask({ "sec-fetch-site": "cross-site" }, "/"))[0]).toBe(200));

test("a foreign page is refused before its body is read", async () => {
  const upload = request(`${server.url}/parse`, { method: "POST", headers: { origin: "https://other.example" } });
  upload.on("error", () => {}).write("{");
  const [answer] = await once(upload, "response");
  upload.destroy();
  expect(answer.statusCode).toBe(403);
});

test("a listener on a network takes any host, but no foreign page unless all are allowed", () => {
  const isWelcome = (origin, origins = []) =>
    objectionTo({ host: "lab.example:8001", origin }, "/parse", { origins, loopbackHost: null }) === null;
  expect([undefined, "http://lab.example:8001", "http://other.example"].map((origin) => isWelcome(origin))).toEqual([
    true,
    true,
    false,
  ]);
  expect(isWelcome("http://other.example", ["*"])).toBe(true);
  expect(["127.0.0.2", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::"].map(isLoopback)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});
