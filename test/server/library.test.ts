import { once } from "node:events";
import { Server } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../src/server/server.ts";

test("a program can start the server, ask it and stop it", async () => {
  const globals = [Request, Response];
  const server = await serve({ port: 0, threads: 1 });
  expect([Request, Response]).toEqual(globals);
  const answer = await fetch(`${server.url}/parse`, { method: "POST", body: '{"text": "We sail."}' });
  const { model, sentences } = await answer.json();
  await server.close();
  expect([model, sentences[0].words.map(({ head }) => head)]).toEqual([server.models[0], [2, 0, 2]]);
  await expect(fetch(`${server.url}/health`)).rejects.toThrow();
});

test("a wrong option is named", () => expect(serve({ prot: 0 })).rejects.toThrow("Did you mean port?"));

test("a connection that runs out of time is answered only if it has sent something", async () => {
  const listen = vi.spyOn(Server.prototype, "listen");
  onTestFinished(() => listen.mockRestore());
  const server = await serve({ port: 0, threads: 1 });
  onTestFinished(server.close);
  const [silent, slow] = [0, 1].map(() => connect(Number(new URL(server.url).port), "127.0.0.1"));
  await new Promise((resolve) => slow.write("GET /health HTT", resolve));
  // By the time that it answers a later connection, the server has read what the earlier ones sent.
  await fetch(`${server.url}/health`);
  Object.assign(listen.mock.contexts[0], { headersTimeout: 1, requestTimeout: 1 });
  expect(await Promise.all([text(silent), text(slow)])).toEqual(["", expect.stringMatching(/^HTTP\/1.1 400 /)]);
});

test("an answer that is not read keeps its place in the queue until its client leaves", async () => {
  const server = await serve({ port: 0, threads: 1 });
  onTestFinished(server.close);
  const queued = async () => (await (await fetch(`${server.url}/health`)).json()).queued;
  const request = (body) =>
    `POST /process HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  const client = connect(Number(new URL(server.url).port), "127.0.0.1");
  onTestFinished(() => void client.destroy());
  // The first answer is more than the sockets hold, and the second waits behind it.
  client.write(request(`input=horizontal&data=${`${'"'.repeat(400)}%0A`.repeat(10_000)}`));
  client.write(request("input=horizontal&data=a"));
  await once(client, "readable");
  await vi.waitFor(async () => expect(await queued()).toBe(2), { timeout: 60_000 });
  client.destroy();
  await vi.waitFor(async () => expect(await queued()).toBe(0), { timeout: 60_000 });
});
