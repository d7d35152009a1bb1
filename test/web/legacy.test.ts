// Each file in test/released/editor/ has what the page of the first release left in IndexedDB, and what it downloaded.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { correctCell } from "../../web/model/corrections.ts";
import { correct } from "../../web/model/draft.ts";
import { savedByFirstRelease } from "../../web/model/legacy.ts";
import { recordsOf, savedIn } from "../../web/model/records.ts";
import { fileOf, finished, pinsIn } from "./support.ts";

function released(name) {
  const { stores, ...downloads } = JSON.parse(readFileSync(`test/released/editor/${name}.json`, "utf8"));
  return { ...savedIn(recordsOf(savedByFirstRelease(new Map(stores.draft), null))), ...downloads };
}

test.each(["typed", "file", "typing"])("the document “%s” downloads as it did, byte for byte", async (name) => {
  const { draft, download } = released(name);
  expect([fileOf(draft), fileOf(await finished(draft))]).toEqual([download, download]);
});

test("sentences that were set aside, the order, and typing that had not been split are all kept", () => {
  const { draft, desk, aside } = released("typed");
  expect([draft.aside.join(""), draft.order, desk.box]).toEqual([aside, 2, ""]);
  expect(released("typing").desk.box).toBe("Then it sank.");
});

test("typed sentences are still the parser's, and a file's are not", async () => {
  const revises = async ({ draft }) => {
    const next = await finished(correct(draft, draft.entries[0].key, (own) => correctCell(own, 2, "upos", "INTJ")));
    expect(pinsIn(next.entries[0])).toContain("2 upos INTJ");
    return next.entries[0].conllu.includes("INTJ\tUH");
  };
  expect([await revises(released("typed")), await revises(released("file"))]).toEqual([true, false]);
});
