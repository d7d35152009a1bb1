// Several functions of a form first ask a quick pattern whether there is anything to do. No character may slip past it.
import { expect, test } from "vitest";
import { hashOf } from "../../src/text/forms/hashed.ts";
import { findIn, keyOf, tableOf } from "../../src/text/forms/known-words.ts";
import { plainSpelling } from "../../src/text/forms/spelling.ts";
import { standInsFor } from "../../src/text/forms/stand-ins.ts";

const characters = Array.from({ length: 0x20000 }, (_, point) => String.fromCodePoint(point));
const basic = characters.slice(0, 0x10000);

test("a word is found under its key, whatever character it has", () => {
  const words = characters.map((own) => `i${own}`).concat("ΟΔΟΣ", "ΟΔΟΣΑ", "İzmir", "I\u0307zmir");
  const facts = { frequency: 3, capitals: 0, opens: 0, lowerStop: 0, capitalStop: 0 };
  const { factsOf } = findIn(tableOf(new Map(words.map((word) => [keyOf(word), facts]))));
  expect(words.filter((word) => factsOf(word).frequency !== 3)).toEqual([]);
});

test("a character is spelt the same whether or not its word needs other changes", () => {
  expect(basic.filter((own) => plainSpelling(`a${own}“`) !== `${plainSpelling(`a${own}`)}"`)).toEqual([]);
});

test("a character has the same stand-in whether or not its word has other rare marks", () => {
  const { withStandIns } = standInsFor([]);
  const unlike = basic.filter((own) => withStandIns(`${own} €`) !== `${withStandIns(`${own} `)}$`);
  expect(unlike).toEqual([]);
});

test.each([0, 1, 2, 7, 3000])("a table of %i words finds each of them, and no other", (count) => {
  const words = Array.from({ length: 2 * count + 5 }, (_, index) => `w${index}`);
  const facts = { frequency: 3, capitals: 0, opens: 0, lowerStop: 0, capitalStop: 0 };
  const { frequencyByHash } = findIn(tableOf(new Map(words.slice(0, count).map((word) => [word, facts]))));
  expect(words.map((word) => frequencyByHash(hashOf(word)))).toEqual(words.map((_, index) => (index < count ? 3 : 0)));
});
