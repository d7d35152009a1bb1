// What the ready models must get right although their treebanks hardly show it.
import { expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { numbersShaped, withWholeTokens } from "../../src/text/segmenter/whole-tokens.ts";
import { formsOf } from "../english.ts";

const WHOLE = [
  "https://www.example.org/boats/ferry-12.html",
  "www.example.org/Fähre_(Schiff)",
  "a.b@example.co.uk",
  ":)",
];

test.each([
  ["de", "Mehr steht in % heute."],
  ["es", "Hay más en %."],
  ["sv", "Läs mer (på % ) i dag."],
])("in %s, an address or smiley is one token and ends no sentence", async (code, frame) => {
  const parser = await loadParser(code);
  for (const whole of WHOLE)
    expect(parser.segment(frame.replace("%", whole)).sentences.map(formsOf)).toEqual([expect.arrayContaining([whole])]);
  for (const number of ["12/03/2025", "14:30", "5/6/1990"]) {
    const [forms] = parser.segment(frame.replace("%", number)).sentences.map(formsOf);
    expect(forms.filter((form) => /^[:/]\d|\d[:/]$/.test(form))).toEqual([]);
  }
});

test.each([
  ["ja", ["今日は暑いですね！", "元気ですか？", "彼は「行く！行くよ」と言った。", "iPhone 15はYahoo!の店で買った。"]],
  ["zh", ["你呢?", "我很好！", "请访问www.example.org了解详情。"]],
])("%s ends a sentence at each of its own marks, outside quotations", async (code, texts) => {
  const { sentences } = (await loadParser(code)).segment(texts.join(""));
  expect(sentences.map(({ text }) => text)).toEqual(texts);
});

test.each([
  ["es", "Quiero comprártelo, pero escríbeme antes.", "Quiero comprar te lo , pero escribe me antes ."],
  ["es", "Las carteles de Nápoles y las orlas.", "Las carteles de Nápoles y las orlas ."],
  ["it", "Telefonami e cerca di spiegarglielo.", "Telefona mi e cerca di spiegar glie lo ."],
  ["it", "Gli schermi costano 18,75 euro alle 9:15.", "Gli schermi costano 18,75 euro a le 9:15 ."],
  ["fr", "Sait-elle que le bus part ?", "Sait -elle que le bus part ?"],
  ["fr", "Elle a crié : « Partez. »", "Elle a crié : « Partez . »"],
  ["en", "My friends sold the firm's cars.", "My friends sold the firm 's cars ."],
  ["es", "Vive en el 4.º piso, 1ª puerta.", "Vive en el 4.º piso , 1ª puerta ."],
  ["de", "Es kostet 2'480.50 Franken.", "Es kostet 2'480.50 Franken ."],
  ["sv", "Han kom på 3:e plats.", "Han kom på 3:e plats ."],
  ["de", "Sie kommt am 14. Dezember zurück.", "Sie kommt an dem 14. Dezember zurück ."],
  ["ja", "HTMLとCSSを学ぶ。", "HTML と CSS を 学ぶ 。"],
  ["zh", "我没买，你们呢？", "我 没 买 ， 你们 呢 ？"],
])("%s finds the words of %s", async (code, text, words) => {
  const { sentences } = (await loadParser(code)).segment(text);
  expect(sentences.map((sentence) => formsOf(sentence).join(" "))).toEqual([words]);
});

test.each([
  ["zh", ["我看过〈等等！别走〉这篇文章。", "很好看。"]],
  ["ja", ["彼女は「もう遅い。帰ろう。」と言った。", "私は残った。"]],
  ["en", ["The song [Stop. Look. Listen] was a hit.", "(It sold well.", "Nobody knew why.)"]],
  ["zh", ["他看了（等等！别走)这本书。"]],
  ["en", ["He left (see 1] here. Fine) early."]],
])("in %s, no sentence ends inside brackets, unless they hold only whole sentences", async (code, texts) => {
  const { sentences } = (await loadParser(code)).segment(texts.join(code === "en" ? " " : ""));
  expect(sentences.map(({ text }) => text)).toEqual(texts);
});

test.each([
  ["fr", ["Il a dit : « Je reste. »", "Puis il a ri.", "« Oui ! »", "Elle sourit."]],
  ["fr", ["« Tu viens ? » demanda-t-il."]],
  ["ru", ["Я читал роман «Что делать? Из рассказов о людях» в школе."]],
  ["de", ["Er sagte: »Ich gehe.«", "Dann ging er.", "»Bleib hier!«"]],
  ["de", ["Wir nehmen den Bus Nummer 42.", "Maria kommt mit."]],
  ["ja", ["３．５キロです。"]],
])("in %s, a guillemet or a number stays with its sentence: %j", async (code, texts) => {
  const { sentences } = (await loadParser(code)).segment(texts.join(" "));
  expect(sentences.map(({ text }) => text)).toEqual(texts);
});

test("an opening quotation mark never has a closing one for its lemma", async () => {
  const [{ words }] = (await loadParser("zh")).parse("他说：“好。”").sentences;
  expect(words.find(({ form }) => form === "“").lemma).toMatch(/^["“]$/);
});

test.each([
  ["Ukrainian", "Пором відходить опівдні, і всі пасажири мають бути на пристані за пів години до його відправлення."],
  ["Bulgarian", "Фериботът тръгва по обяд и всички пътници трябва да бъдат на пристанището половин час по-рано."],
])("%s is not taken for Russian", async (name, text) => {
  const notices = [];
  (await loadParser("ru", { onNotice: (notice) => notices.push(notice) })).segment(text);
  expect(notices).toEqual([expect.stringContaining(name)]);
});

test("Japanese that is mostly in kanji is not taken for Chinese", async () => {
  const { sentences } = (await loadParser("auto")).segment("国立大学大学院教授を経て、現在同研究所所長。");
  expect(sentences[0].comments).toContain("# language = ja");
});

test("an address that is taken out of a token with spaces leaves none at an edge", () => {
  expect(withWholeTokens("xem www.a.vn nay", [0, 16], numbersShaped([]))).toEqual([0, 3, 4, 12, 13, 16]);
});
