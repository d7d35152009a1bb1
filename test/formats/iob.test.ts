import fc from "fast-check";
import { expect, test } from "vitest";
import { readIob } from "../../src/formats/iob.ts";
import { spansOf, tagsOf } from "../../src/trees/entities.ts";

async function read(text) {
  const sentences = [];
  for await (const { forms, tags } of readIob([text], { file: "names.iob2" })) sentences.push({ forms, tags });
  return sentences;
}

const forms = ["Ana", "Lima", "Ruiz", "met", "#", '"', "1", "Acme"];
const tags = ["B-PER", "I-PER", "B-PER", "O", "O", "O", "O", "B-ORG"];
const rows = (rowOf, own = tags) => forms.map((form, word) => rowOf(form, own[word], word + 1)).join("\n");
const plain = (form, tag) => `${form}\t${tag}`;

test.each([
  ["Universal NER", `# sent_id = 1\n# text = O\n${rows((form, tag, id) => `${id}\t${form}\t${tag}\t-\t-`)}\n\n`],
  ["nested entities in a further column", rows((form, tag, id) => `${id}\t${form}\t${tag}\tB-LOC`)],
  ["indices from 0", rows((form, tag, id) => `${id - 1}\t${form}\t${tag}`)],
  ["indices that go on from before", rows((form, tag, id) => `${id + 40}.0\t${form}\t${tag}`)],
  ["an index with a slip", rows((form, tag, id) => `${id === 3 ? 2 : id}\t${form}\t${tag}`)],
  ["CoNLL-2003", `-DOCSTART- -X- -X- O\n\n${rows((form, tag) => `${form} NNP B-NP ${tag}`)}`],
  ["two columns with Windows line ends", `\ufeff${rows(plain).replaceAll("\n", "\r\n")}\r\n`],
  [
    "a spreadsheet's quotes and empty cells",
    `${rows((form, tag) => `${form === '"' ? '""""' : form}\t${tag}\t`)}\n\t\t\n`,
  ],
  ["a spreadsheet that quotes every cell", rows((form, tag) => `"${form.replace('"', '""')}"\t"${tag}"`)],
  ["IOB1", rows(plain, ["I-PER", "I-PER", "B-PER", "O", "O", "O", "O", "I-ORG"])],
  ["BIOES", rows(plain, ["B-PER", "E-PER", "S-PER", "O", "O", "O", "O", "S-ORG"])],
])("a file in the layout of %s gives the same sentence", async (_, text) => {
  expect(await read(text)).toEqual([{ forms, tags }]);
});

test.each(["Ana\tB-PER\nmet", "Ana\tB-PER\nmet\tVERB", "1\tAna\tB-PER\n2\tmet", "1\tAna\tB-PER\n2\t\tO"])(
  "a line without a tag or a word is named: %j",
  async (text) => {
    await expect(read(text)).rejects.toMatchObject({
      code: "NOT_IOB",
      message: expect.stringContaining("names.iob2:2"),
    });
  },
);

test("well-formed tags come back from their spans", () => {
  const parts = fc.array(fc.tuple(fc.constantFrom(null, "PER", "ORG"), fc.integer({ min: 1, max: 3 })));
  const property = fc.property(parts, (own) => {
    const wanted = own.flatMap(([type, length]) =>
      Array.from({ length }, (_, at) => (type ? `${at ? "I" : "B"}-${type}` : "O")),
    );
    expect(tagsOf(spansOf(wanted), wanted.length)).toEqual(wanted);
  });
  fc.assert(property, { seed: 1 });
});
