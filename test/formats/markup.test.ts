// Marked-up sources, as the bundled model reads them.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import * as readers from "../../src/entries/markup.ts";
import { formatOf } from "../../src/formats/input.ts";
import { nodeHost } from "../../src/node/host.ts";
import { loadParser as loadOn } from "../../src/pipeline/load-parser.ts";
import { collect, formsOf, written } from "../english.ts";
import { proseOf } from "./prose.ts";
import { chunkSizes, cut, seeded } from "./support.ts";

const parser = await loadParser(undefined, { readers });
const split = (source, options) => parser.segment(source, options).sentences;
const textsOf = (source, options) => split(source, options).map(({ text }) => text);
const treeOf = ({ words }) => words.map(({ form, lemma, upos, head, deprel }) => [form, lemma, upos, head, deprel]);

const PARAGRAPHS = [
  "The old ferry leaves at noon & returns late. Nobody on the pier didn't know that.",
  "Ferry times",
  "She said that 3 < 4 😀, and the café closed.",
];
const ESCAPES = { "&": "&amp;", "<": "&lt;" };

/** For each format: the source around the blocks, around a block, around some letters, and between any two letters. */
const DRESS = {
  html: {
    whole: ["<!doctype html><style>p { color: red }</style><body>", "<script>let a = 'Not prose.';</script>"],
    blocks: [
      ["<p>", "</p>\n"],
      ["<ul>\n <li>", "</ul>"],
      ["<h2 id='😀'>", "</h2><pre>Not prose.</pre>"],
    ],
    spans: [
      ["<b>", "</b>"],
      ['<a href="x>y">', "</a>"],
    ],
    nothings: ["<!-- Not prose. -->", "<wbr>"],
  },
  xml: {
    whole: ['<?xml version="1.0"?>\n<TEI><teiHeader><p>Not prose.</p></teiHeader><text>', "</text></TEI>\n"],
    blocks: [
      ["<p>", "</p>\r\n"],
      ["<list><item n='😀'>", "</item></list>"],
    ],
    spans: [
      ["<hi>", "</hi>"],
      ["<choice><sic>wrong</sic><corr>", "</corr></choice>"],
    ],
    nothings: ["<!-- Not prose. -->", "<note><p>Not prose.</p></note>", "<?pi x?>"],
  },
  markdown: {
    whole: ["---\ntitle: Not prose.\n---\n", "[ref]: https://example.org\n"],
    blocks: [
      ["", "\n\n"],
      ["## ", " ##\r\n\r\n"],
      ["> - ", "\n\n```\nNot 😀 prose.\n```\n\n"],
      ["| ", " |\n|---|\n\n"],
    ],
    spans: [
      ["[", "](https://example.org 'Not prose.')"],
      ["[", "][ref]"],
      ["<b>", "</b>"],
      ["[**", "**](x)"],
    ],
    nothings: ["<!-- Not prose. -->", "![Not prose.](a.png)"],
  },
};

/** The source, and where each UTF-16 unit of the bare text starts and ends in it. */
function dressed({ whole, blocks, spans, nothings }, choices) {
  let source = whole[0];
  let next = 0;
  const choose = (options) => options[choices[next++ % choices.length] % options.length];
  /** Chooses one of the options, or more often nothing. */
  const rarely = (options, blanks) => choose([...options, ...Array(blanks)]);
  const places = [];
  for (const paragraph of PARAGRAPHS) {
    const block = choose(blocks);
    source += block[0];
    for (const [index, character] of [...paragraph].entries()) {
      const plain = ESCAPES[character] ?? character;
      const spelling = choose([plain, plain, plain, `&#${character.codePointAt(0)};`]);
      const [opening, closing] = (character !== " " && rarely(spans, 12)) || ["", ""];
      if (index > 0) source += rarely(nothings, 20) ?? "";
      source += opening;
      const place = [source.length, source.length + spelling.length];
      places.push(...Array(character.length).fill(place));
      source += spelling + closing;
    }
    source += block[1];
    places.push(null, null);
  }
  return { source: source + whole[1], places };
}

describe.each(Object.keys(DRESS))("prose in random %s", (from) => {
  const bare = parser.parse(PARAGRAPHS.join("\n\n")).sentences;
  const choices = fc.array(fc.nat(1000), { minLength: 40, maxLength: 100 });

  test("gets the trees that it gets bare, with offsets into the source", () => {
    const property = fc.property(choices, (own) => {
      const { source, places } = dressed(DRESS[from], own);
      const { sentences } = parser.parse(source, { from });
      expect(sentences.map(treeOf)).toEqual(bare.map(treeOf));
      const placed = (all) => all.flatMap((sentence) => [sentence, ...sentence.words, ...sentence.multiwordTokens]);
      expect(placed(sentences).map(({ start, end }) => [start, end])).toEqual(
        placed(bare).map(({ start, end }) => [places[start][0], places[end - 1][1]]),
      );
    });
    fc.assert(property, { ...seeded, numRuns: 40 });
  });

  test("is written alike however the source is cut, with ranges in its code points", async () => {
    const property = fc.asyncProperty(choices, chunkSizes, async (own, sizes) => {
      const { source } = dressed(DRESS[from], own);
      const options = { from, ranges: true };
      const { sentences } = parser.parse(source, options);
      const document = { text: cut(source, sizes), isStored: true };
      expect((await collect(parser.parseToConllu([document], options))).join("")).toBe(await written(sentences));
      const { start, end, misc } = sentences.at(-1).words.at(-2);
      expect(misc).toContain(`TokenRange=${[...source.slice(0, start)].length}:${[...source.slice(0, end)].length}`);
    });
    await fc.assert(property, { ...seeded, numRuns: 15 });
  });
});

test("offsets hold through a paragraph too long for one piece", async () => {
  const source = `<p>${"The <b>old</b> ferry &#108;eft 😀 at <code>high noon</code>. ".repeat(1100)}</p><p>It rained.</p>`;
  const sentences = split(source, { from: "html" });
  expect(sentences).toHaveLength(1101);
  const slices = sentences
    .slice(0, -1)
    .map(({ words }) => words.map(({ start, end }) => source.slice(start, end)).join("|"));
  expect(new Set(slices)).toEqual(new Set(["The|old|ferry|&#108;eft|😀|at|high noon|."]));
});

describe("Markdown", () => {
  test.each([
    ["Title\n=====\n- [x] Buy a ticket\n- Board\n  1. Sit down", ["Title", "Buy a ticket", "Board", "Sit down"]],
    ["\ufeff+++\r\na = 1\r\n+++\r\nIt *rains*\\\r\nhere\r\n\r\n    code", ["It rains here"]],
    ["---\nA rule is above\n\n---\n", ["A rule is above"]],
    ["> [!NOTE]\n> It rains[^1]\n> here\n\n[^1]: Not *always*", ["It rains here", "Not always"]],
    ["He wrote [sic] and [this], 2 \\* 3 ~~times~~\n\n[THIS]: /x", ["He wrote [sic] and this, 2 * 3 times"]],
    ["[![Build](a.svg)](b)\n\n<p align=center>\n<b>Fast</b> &amp; small</p>\n\n$$\nx^2\n$$", ["Fast & small"]],
    ["> <div>\n> It rains\n> here</div>", ["It rains here"]],
    ["Day | Note\n--|--\nMonday | `a\\|b` too", ["Day", "Note", "Monday", "a|b too"]],
    ["| Day | \r\n|---| \r\n| Monday |\r\n", ["Day", "Monday"]],
    ["It <script>hides `this`</script>rains", ["It rains"]],
    ["Use the <script> tag for that", ["Use the tag for that"]],
  ])("%j", (source, texts) => expect(textsOf(source, { from: "markdown" })).toEqual(texts));

  test.each(["`npm run it. Now`", "`?`", "`` a`b ``", "<kbd>Ctrl C</kbd>", "<https://example.org/a>", "`is`"])(
    "%s is one token, which parses as a name",
    async (code) => {
      const source = `We didn't use ${code} at noon.`;
      const [{ words }, ...others] = parser.parse(source, { from: "markdown" }).sentences;
      const { form, start, end } = words[4];
      expect([others.length, words.length, source.slice(start, end)]).toEqual([0, 8, form]);
      expect(words[4]).toMatchObject({ lemma: form, upos: "PROPN", head: 4, deprel: "obj", misc: ["Verbatim=Yes"] });
      const [streamed] = await collect(parser.parseStream([source], { from: "markdown" }));
      expect(streamed.words).toEqual(words);
    },
  );

  test("real READMEs leave no code block's line and no mark in the prose", () => {
    for (const name of ["undici", "piscina", "hono", "fast-check", "saxes"]) {
      const source = readFileSync(new URL(`../../node_modules/${name}/README.md`, import.meta.url), "utf8");
      const fences = [...source.matchAll(/^ *```[\s\S]*?^ *```/gm)];
      const isInFence = ({ start }) =>
        fences.some(({ index, 0: code }) => index <= start && start < index + code.length);
      const words = split(source, { from: "markdown" }).flatMap((sentence) => sentence.words);
      expect(words.length).toBeGreaterThan(100);
      expect(proseOf("markdown", source.replaceAll("\n", "\r\n"))).toBe(proseOf("markdown", source));
      expect(words.filter(isInFence)).toEqual([]);
      const prose = words.filter(({ misc }) => !misc.includes("Verbatim=Yes"));
      expect(prose.filter(({ form }) => /`|\*\*|\]\(|<\/?[a-z]|&\w+;/.test(form))).toEqual([]);
    }
  });
});

test.each([
  [
    "<title>Ferry times</title><p>The <b>fi</b>le\n\n went<p>It rained",
    {},
    ["Ferry times", "The file went", "It rained"],
  ],
  ["It rains<br>here<br> <br>It snows<p hidden>No</p><svg><text>No</text></svg>", {}, ["It rains here", "It snows"]],
  ["<td>One<td>Two&nbsp;&nbsp;x&NotEqualTilde;y &copy 1<p>Three <a href=", {}, ["One", "Two x≂̸y © 1", "Three"]],
  [
    "<nav>Home</nav><ARTICLE>It rains<aside>No</aside></ARTICLE>End",
    { elements: ["Article"], skipElements: ["aside"] },
    ["It rains"],
  ],
])("HTML %j", (source, options, texts) => expect(textsOf(source, { from: "html", ...options })).toEqual(texts));

describe("XML", () => {
  const tei = (body) => `<TEI><teiHeader><title>Header</title></teiHeader><text><body>${body}</body></text></TEI>`;
  test.each([
    [
      tei('<lg><l>The fer-\n<lb break="no"/>ry left</l><l>at noon<note>Or so</note></l></lg>'),
      {},
      ["The ferry left at noon"],
    ],
    [
      tei("<s><w>It</w><w>rains</w><pc>.</pc></s><p>A<note>Or so</note></p>"),
      { elements: ["s", "note"] },
      ["It rains.", "Or so"],
    ],
    [
      "<note><to>Tove</to><from>Jani</from><body><x>Fer</x>ries are <y>sl</y>ow</body></note>",
      {},
      ["Tove", "Jani", "Ferries are slow"],
    ],
    ["<a><b><![CDATA[1 < 2 &amp;]]></b><c><![CDATA[<p>It <i>rains</i></p>]]></c></a>", {}, ["1 < 2 &amp;", "It rains"]],
    [
      "<!DOCTYPE a [<!ENTITY x \"old &y;\"><!ENTITY y 'ferry'>]><a>The &x; &mdash; ours</a>",
      {},
      ["The old ferry — ours"],
    ],
    ["", {}, []],
  ])("%j", (source, options, texts) => expect(textsOf(source, { from: "xml", ...options })).toEqual(texts));

  const laughs = Array.from({ length: 9 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join("");
  test.each([
    ['<!DOCTYPE a [<!ENTITY x SYSTEM "other.txt">]>\n<a>&x;</a>', /:2: &x; is an external entity/],
    [`<!DOCTYPE a [<!ENTITY e0 "ha">${laughs}]><a>&e9;</a>`, /expands beyond the limit/],
    [`<!DOCTYPE a [<!ENTITY e0 "ha">${laughs}]><a>${"&e3;".repeat(1000)}</a>`, /more than the file's own length/],
    ['<!DOCTYPE a [<!ENTITY x "&x;">]><a>&x;</a>', /expands beyond the limit/],
    ["<a>&nowhere;</a>", /not declared/],
    ["<a>\n<b></a>", /:2: the XML is not well formed.*`from` set to html/],
  ])("a fault is refused (%#)", (source, message) => expect(() => split(source, { from: "xml" })).toThrow(message));

  test("a wrong element's name is answered with the right ones", () => {
    expect(() => split(tei("<p>Hi</p>"), { from: "xml", elements: ["para"] })).toThrow(/para.*text, body, p\./);
  });

  test("with keep, the prose before a fault is parsed and the fault is marked", () => {
    const { sentences } = parser.parse("<a><p>It rains.</p><p></b><p>Lost</p>", { from: "xml", onError: "keep" });
    expect(sentences.map(({ text, error }) => text ?? error)).toEqual([
      "It rains.",
      expect.stringMatching(/well formed/),
    ]);
  });
});

test.each([
  ["html", "<div>".repeat(1e5), /limit of 2,000 levels/],
  ["xml", "<a>".repeat(1e5), /limit of 2,000 levels/],
  ["markdown", `${"> ".repeat(1e5)}Hi`, /limit of 400 columns/],
  ["markdown", "[a *".repeat(6e5), /limit of 1,000,000 marks/],
  ["markdown", "a".repeat(2e7 + 1), /limit of 20,000,000 characters/],
])("%s past a limit is refused (%#)", (from, source, message) =>
  expect(() => split(source, { from })).toThrow(message),
);

describe("subtitles", () => {
  const timed = (source) =>
    split(source, { from: "subtitles" }).map(({ text, comments }) => [
      text,
      ...comments.flatMap((comment) => /^# (?:speaker|\w+_time) = (.*)/.exec(comment)?.[1] ?? []),
    ]);

  test("a sentence runs across cues, and has the times of its first and last", () => {
    const cues = [
      "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}The <i>old</i> ferry\nleaves\n",
      "2\n00:00:02,600 --> 00:00:04,000\nat noon. It is late.\n",
      "3\n00:00:04,100 --> 00:00:05,000\n- Is it\n- Yes\n[horn]\n",
    ];
    expect(timed(cues.join("\n").replaceAll("\n", "\r\n"))).toEqual([
      ["The old ferry leaves at noon.", "00:00:01.000", "00:00:04.000"],
      ["It is late.", "00:00:02.600", "00:00:04.000"],
      ...["Is it", "Yes", "[horn]"].map((text) => [text, "00:00:04.100", "00:00:05.000"]),
    ]);
  });

  test("WebVTT's notes, names and settings are passed over, and its voices kept", () => {
    const source = [
      "WEBVTT\nKind: captions",
      "NOTE Not prose",
      "intro\n00:01.000 --> 00:02.000 line:0\n<v Ann>Salt &amp; <00:01.500>pepper",
      "00:02.000 --> 00:03.000\n<v.loud Bo>No thanks</v>\n",
    ].join("\n\n");
    expect(timed(source)).toEqual([
      ["Salt & pepper", "Ann", "00:00:01.000", "00:00:02.000"],
      ["No thanks", "Bo", "00:00:02.000", "00:00:03.000"],
    ]);
  });

  test("broken times are refused by line", () => {
    expect(() => timed("1\n00:00:01,000 -> 00:00:02,000\nHi")).toThrow(/:2: .*cue's times/);
  });
});

describe("skip", () => {
  test("a part counts as nothing, a space, a break or a name", async () => {
    const source = "Ti{x}mes{br}We ran{sp}a b. c again.";
    const at = (part, as?) => [source.indexOf(part), source.indexOf(part) + part.length, as];
    const skip = [at("a b. c", "name"), at("{x}"), at("x}"), at("{br}", "break"), at("{sp}", "space")];
    const { sentences } = parser.parse(source, { skip });
    expect(sentences.map(formsOf)).toEqual([["Times"], ["We", "ran", "a b. c", "again", "."]]);
    expect(sentences.map(({ start, end }) => source.slice(start, end))).toEqual([
      "Ti{x}mes",
      "We ran{sp}a b. c again.",
    ]);
    expect(await collect(parser.parseStream([...source], { skip }))).toEqual(sentences);
  });

  test("it applies on top of markup", () => {
    expect(
      textsOf("<p>It {{x}}rains&amp;</p><p>Yes</p>", {
        from: "html",
        skip: [
          [6, 11],
          [16, 21],
        ],
      }),
    ).toEqual(["It rains", "Yes"]);
  });

  test.each([[[3, 1]], [[0, 99]], [[0, 1, "word"]], [5]])("%j is refused", (range) => {
    expect(() => split("It rains.", { skip: [range] })).toThrow(/option skip/);
  });
});

test("on request, words are joined across lines and emphasis is passed over", () => {
  const source = "A _well-\nknown_ exam-\r\nple of Anglo-\nSaxon snake_case_name infor-\n\n\fmation.";
  const [sentence, ...others] = split(source, { dehyphenate: true, skipEmphasis: true });
  expect([sentence.text, others]).toEqual(["A well-known example of Anglo-Saxon snake_case_name information.", []]);
  const { start, end } = sentence.words.find(({ form }) => form === "example");
  expect(source.slice(start, end)).toBe("exam-\r\nple");
});

test("Node has every reader, and elsewhere the message says how to give one", async () => {
  expect((await loadParser()).segment("*Hi*", { from: "markdown" }).sentences[0].text).toBe("Hi");
  const bare = await loadOn({ ...nodeHost, loadReader: undefined }, "english");
  expect(() => bare.parse("*Hi*", { from: "markdown" })).toThrow('import { markdown } from "rootward/markup"');
});

describe("sources as their tools write them", () => {
  const tei = (body) => `<TEI><text><p>${body}</p></text></TEI>`;
  const cues = (...texts) =>
    `WEBVTT\n\n${texts.map((text, at) => `00:0${at}.000 --> 00:0${at + 1}.000\n${text}\n\n`).join("")}`;
  const timed = (first, second) => `${first}<00:00:00.500><c> ${second}</c>`;

  test.each([
    ["html", "<nav><a href=/>Home</a><span><a href=/a>About</a></span></nav>", "Home About"],
    ["html", "<x-tab>Red</x-tab><x-tab>Blue</x-tab>", "Red Blue"],
    ["html", "<a href=f>fi</a><a href=f>le</a><a href=g>Edit</a>", "file Edit"],
    ["xml", "<doc><title>Boats</title>It rains</doc>", "Boats|It rains"],
    ["xml", "<doc><p><ent>Ann</ent> <ent>Lee</ent> left</p></doc>", "Ann Lee left"],
    ["xml", "<doc>We met <who><first>Ann</first> <last>Lee</last></who></doc>", "We met Ann Lee"],
    ["xml", "<doc>Write &lt;p&gt; first</doc>", "Write <p> first"],
    ["xml", tei("It ra<choice>\n <sic>y</sic>\n <corr>i</corr>\n</choice>ns"), "It rains"],
    ["markdown", '!!! tip "Title"\n\n    It rains\n\n        code\n\n??? note\n    It snows\n', "It rains|It snows"],
    ["html", "Two <a href=f>file</a>s", "Two files"],
    ["html", 'Water<sup><a href="#n1">1</a></sup> is wet', "Water is wet"],
    ["html", 'Water<a role="doc-noteref"><sup>1</sup></a> fills 2 m<sup>3</sup>', "Water fills 2 m3"],
    ["html", '<body style="display:none"><p style="color:red; DISPLAY: none">Gone<p>Here', "Here"],
    ["xml", tei("<forename>Jane</forename><surname>Doe</surname> left"), "Jane Doe left"],
    ["xml", tei('<w>I</w><w join="right">do</w><w>n\'t</w><w>any</w><w join="left">more</w>'), "I don't anymore"],
    ["xml", tei('It <note><w join="both">no</w></note>rains'), "It rains"],
    ["markdown", "## Ferry times {#times}\n\n::: warning\nIt rains\n:::\n", "Ferry times|It rains"],
    ["markdown", "It rains[^1]\n\n[^1]: Allegedly\n", "It rains|Allegedly"],
    ["markdown", 'See <a href="x">the map</a>', "See the map"],
    ["subtitles", cues(timed("we", "are"), "we are", `we are\n${timed("going", "home")}`), "we are going home"],
    ["subtitles", cues("we go and", "we go and"), "we go and we go and"],
  ])("%s: %j", (from, source, prose) => {
    expect(textsOf(source, { from }).join("|")).toBe(prose);
  });

  test("a feed's escaped HTML is read as HTML, with offsets into the feed", () => {
    const html = "&lt;p class=&quot;a&quot;&gt;Tom &amp;amp; Ann&lt;br/>s&lt;b&gt;ai&lt;/b&gt;l&lt;/p&gt;";
    const source = `<rss><item><description>${html}</description></item></rss>`;
    const [{ words }] = split(source, { from: "xml" });
    expect(words.map(({ form, start, end }) => [form, source.slice(start, end)])).toEqual([
      ["Tom", "Tom"],
      ["&", "&amp;amp;"],
      ["Ann", "Ann"],
      ["sail", "s&lt;b&gt;ai&lt;/b&gt;l"],
    ]);
  });

  test("a fragment of HTML is recognised without a file's name", () => {
    expect(["<p>It <b>rains</b>", "<p>\nIt\tPRON\n", "<3 you"].map((start) => formatOf(start))).toEqual([
      "html",
      "text",
      "text",
    ]);
  });
});
