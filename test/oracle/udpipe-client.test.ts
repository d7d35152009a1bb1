import { describe, expect, onTestFinished, test } from "vitest";
import { english, written } from "../english.ts";
import { startServer } from "../server/start.ts";
import { lacks, runPython } from "./environment.ts";

const CLIENT = `
import json, sys
from udapi.core.root import Root
from udapi.tool.udpipeonline import UDPipeOnline

client = UDPipeOnline("english", server=sys.argv[1])
rows = lambda root: [[node.form, node.lemma, node.upos, node.parent.ord, node.deprel] for node in root.descendants]
raw, given = Root(), Root()
raw.text = sys.argv[2]
client.tokenize_tag_parse_tree(raw, ranges=True)
for node in raw.descendants:
    given.create_child(form=node.form)
client.tag_parse_tree(given)
multipart = client.perform_request({"data": sys.argv[2], "tokenizer": "", "tagger": "", "parser": ""})
print(json.dumps([client.list_models(), rows(raw), rows(given), multipart]))
`;

describe.skipIf(lacks({ modules: ["udapi"] }))("Udapi's client for UDPipe", () => {
  test("works with nothing changed but the address", async () => {
    const server = await startServer();
    onTestFinished(server.stop);
    const text = "The café doesn't open until noon.";
    const { sentences } = english.parse(text);
    const rows = sentences[0].words.map(({ form, lemma, upos, head, deprel }) => [form, lemma, upos, head, deprel]);
    expect(JSON.parse(runPython(["-c", CLIENT, server.url, text]))).toEqual([
      expect.arrayContaining(["english-ewt", "german-gsd"]),
      rows,
      rows,
      await written(sentences),
    ]);
  });
});
