import { expect, test } from "vitest";
import { serve } from "../../src/server/server.ts";

test("a program can start the server, ask it and stop it", async () => {
  const server = await serve({ port: 0, threads: 1 });
  const answer = await fetch(`${server.url}/parse`, { method: "POST", body: '{"text": "We sail."}' });
  const { model, sentences } = await answer.json();
  await server.close();
  expect([model, sentences[0].words.map(({ head }) => head)]).toEqual([server.models[0], [2, 0, 2]]);
  await expect(fetch(`${server.url}/health`)).rejects.toThrow();
});

test("a wrong option is named", () => expect(serve({ prot: 0 })).rejects.toThrow("Did you mean port?"));
