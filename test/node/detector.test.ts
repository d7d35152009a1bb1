import { expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { rootward } from "../cli/run.ts";
import { collect } from "../english.ts";
import { ENGLISH, GERMAN, HUNGARIAN } from "./samples.ts";

const parser = await loadParser(undefined, { onNotice() {} });
const languagesOf = (text) => [
  ...new Set(parser.segment(text, { onError: "keep" }).sentences.map(({ language }) => language)),
];

test.each([
  ["a short paragraph that recurs", "Gulls dive.\n\n".repeat(60)],
  ["a short sentence that recurs", "Bo ate figs. ".repeat(30)],
  ["clinical terms", "Patient denies dyspnea, orthopnea, hemoptysis, syncope, emesis, melena, hematochezia, dysuria."],
  ["a list of foods", "tomatoes, basil, oregano, mozzarella, prosciutto, arugula, focaccia, pesto, ricotta, gnocchi"],
  ["chat", "omg lol ur sooo kewl idk wat 2 sayyy lmaooo bruh fr fr ngl"],
  ["code", "const semverGt = require('semver/functions/gt')\nconst semverLt = require('semver/functions/lt')"],
  ["a name in another script", 'The Antonov company (Державне підприємство "Антонов") builds cargo aircraft.'],
])("%s stays English", (_kind, text) => {
  expect(languagesOf(text)).toEqual(["en"]);
});

test.each([
  ["좋은 아침이에요.", ["ko"]],
  ["Dan给自己买了台新电脑。", ["zh"]],
  ["弊社は東京に本社を置く会社です。\n\n会社概要\n\n代表取締役社長 山田太郎", ["ja"]],
  ["会社概要\n\n弊社は東京に本社を置く会社です。\n\n他是我的朋友。", ["ja", "zh"]],
  ["公司简介\n\n注意事項", ["zh"]],
  ["Καλημέρα σας φίλοι", ["el"]],
  ["ខ្ញុំចង់ទៅផ្សារនៅព្រឹកនេះ", ["und"]],
  ["Deze wijn is verschrikkelijk zuur.", ["nl"]],
  [`${ENGLISH}\n\nПривет, как дела?\n\nOK.`, ["en", "ru"]],
  [`${HUNGARIAN}\n\nThank you.`, ["hu", "en"]],
  [`${ENGLISH}\n${GERMAN}`, ["en", "de"]],
  [`In Berlin\n\nGuten Morgen!\n\n${GERMAN}`, ["de"]],
])("%j has the languages %j", (text, languages) => {
  expect(languagesOf(text)).toEqual(languages);
});

test("a missing value states no language", async () => {
  const documents = ["NA", "nan", "null", "N/A", "unknown"].map((language) => ({ text: ENGLISH, meta: { language } }));
  expect((await collect(parser.parseStream(documents))).map(({ language }) => language)).toEqual(Array(5).fill("en"));
});

test("stored trees that state no language are counted under the one that their text shows", async () => {
  const { stdout: trees } = await rootward(["parse"], [ENGLISH, GERMAN, ENGLISH, HUNGARIAN].join("\n\n"));
  const { stdout: german } = await rootward(["parse", "--model", "de"], GERMAN);
  const counted = await rootward(["search", "{$}", "--count-by", "language"], trees + german);
  expect(counted).toMatchObject({ stdout: expect.stringMatching(/\nde\t2\t.*\nen\t2\t.*\nhu\t1\t.*\n$/), stderr: "" });
});
