import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { json, text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../src/server/server.ts";

async function start(options = {}) {
  const server = await serve({ port: 0, threads: 1, model: ["en"], ...options });
  const close = vi.fn(server.close);
  onTestFinished(async () => void (close.mock.calls.length === 0 && (await close())));
  const post = (body) => fetch(`${server.url}/process?input=horizontal`, { method: "POST", body: Buffer.from(body) });
  async function health() {
    const answer = await fetch(`${server.url}/health`);
    return [answer.status, await answer.json()];
  }
  /** Starts an upload, and resolves once the server has taken up the request and the first bytes are on their way. */
  async function begin(bytes) {
    const headers = { expect: "100-continue" };
    const upload = request(`${server.url}/process?tokenizer&output=horizontal`, { method: "POST", headers });
    onTestFinished(() => void upload.destroy());
    const answer = new Promise((resolve) => upload.on("response", resolve).on("error", () => {}));
    await once(upload, "continue");
    await new Promise((resolve) => upload.write(bytes, resolve));
    return { upload, answer };
  }
  return { port: Number(new URL(server.url).port), close, post, health, begin };
}

test("stalled uploads neither fill the queue nor keep the server from stopping", async () => {
  const { close, post, health, begin } = await start();
  const stalled = await Promise.all(Array.from({ length: 140 }, () => begin("data=We")));
  expect(await health()).toEqual([200, { status: "ok", queued: 0 }]);
  expect((await post("data=Ahoy")).status).toBe(200);
  const closed = close();
  for (const { answer } of stalled) expect(await text(await answer)).toMatch(/^The server is stopping/);
  await closed;
});

test("large stalled uploads give way to one that is arriving", async () => {
  const { post, begin } = await start();
  const stalled = [];
  for (let index = 0; index < 9; index++) stalled.push(await begin(Buffer.alloc(4_000_000, "a")));
  expect((await Promise.race(stalled.map(({ answer }) => answer))).statusCode).toBe(503);
  expect((await post(`data=Ahoy&padding=${"a".repeat(4_000_000)}`)).status).toBe(200);
});

test("an upload that goes on is answered although the server is stopping", async () => {
  const { close, begin } = await start();
  const { upload, answer } = await begin("data=Still+");
  const closed = close();
  upload.end("here");
  expect((await json(await answer)).result).toBe("Still here\n");
  await closed;
});

test.each([
  ["number", 1, 1, 503],
  ["bytes", 128, 9, 200],
])("/health says that the queue is full by the %s of its requests", async (_, maxQueue, requests, statusOfSmall) => {
  const { port, post, health } = await start({ maxQueue });
  // Nobody reads the first answer, which is more than the sockets hold, so the others wait behind it.
  const client = connect(port, "127.0.0.1");
  onTestFinished(() => void client.destroy());
  for (let index = 0; index < requests; index++) {
    const lines = `${'"'.repeat(400)}%0A`.repeat(10_000);
    const body = `input=horizontal&${index === 0 ? "data" : "data=a&padding"}=${lines}`;
    client.write(`POST /process HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  }
  const becomes = (expected) => vi.waitFor(async () => expect(await health()).toEqual(expected), { timeout: 60_000 });
  await becomes([503, { status: "busy", queued: requests }]);
  expect((await post(`data=${"a+".repeat(50_000)}`)).status).toBe(503);
  expect((await post("data=a")).status).toBe(statusOfSmall);
  client.destroy();
  await becomes([200, { status: "ok", queued: 0 }]);
});
