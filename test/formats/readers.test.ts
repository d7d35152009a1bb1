// The prose that each reader of markup finds, against the formats' own definitions where there is one to run.
import { createRequire } from "node:module";
import { decodeHTML } from "entities/decode";
import fc from "fast-check";
import { parse } from "parse5";
import { describe, expect, test } from "vitest";
import { proseOf, readProse } from "./prose.ts";
import { seeded } from "./support.ts";

const squeezed = (text) => text.replace(/\s+/g, "");
const wordsOf = (text) => text.replace(/\s+/g, " ").trim();

/** The text of a page by parse5's own tree, without the elements that `isLeftOut` accepts. */
function textIn(node, isLeftOut, around = (_name) => "") {
  if (node.nodeName === "#text") return node.value;
  if (!node.childNodes || isLeftOut(node)) return "";
  const edge = around(node.nodeName);
  return edge + node.childNodes.map((child) => textIn(child, isLeftOut, around)).join("") + edge;
}

describe("HTML", () => {
  test.each([
    ["<dl><dt hidden><p>Gone<dd>Oars<dt>Sails</dl>", "Oars|Sails"],
    ["<table><tr hidden><td><div>Gone<tr><td>Oars</table>Sails", "Oars|Sails"],
    ["<p hidden><b>Gone<h2>Oars</h2>", "Oars"],
    ["<ruby>漢<rp>(<rt>kan<rp>)<rb>字<rt>ji<rtc>Chinese</ruby>だ", "漢字だ"],
    ["<b><p>The sa</b>il tore</p>", "The sail tore"],
    ["<b><span hidden><p>Shown</b> again", "Shown again"],
    ["<table hidden><tr><td>Gone</td>Stray words</tr></table>", "Stray words"],
    ["<table><tr><td>One</td></tr>Two<tr><td>Three</table>", "One|Two|Three"],
    ["<head><title/><script src='a.js'/></head><p>Oars", "Oars"],
    ["<html xmlns='http://www.w3.org/1999/xhtml'><p><span hidden=''/>Oars", "Oars"],
    ["<span hidden/>Gone</span>Oars", "Oars"],
    ["<template><p>Gone</template><svg><p>Oars", "Oars"],
    ["<h2>Oars<a class=headerlink href=#oars>¶</a></h2><del>two</del><ins>four</ins>", "Oars|two four"],
    ["\ufeff<!doctype html><title>Oars</title>&copy2020 a</>b", "Oars|©2020 ab"],
  ])("%j", (source, prose) => expect(proseOf("html", source)).toBe(prose));

  test("a long page without end tags is not too deep", () => {
    const source = `<table>${"<tr><td><p><font>Oars<td><ul><li><p>Sails</ul>".repeat(3000)}</table>`;
    expect(readProse("html", source).blocks).toEqual(Array(3000).fill(["Oars", "Sails"]).flat());
  });

  test("a page that has its open elements copied without end is refused", () => {
    const open = Array.from({ length: 900 }, (_, index) => `<b id=${index}>`).join("");
    expect(() => proseOf("html", `<p>${open}${"<p>x".repeat(50_000)}`)).toThrow(/outnumber its characters/);
  });

  test("any soup of tags gives the characters of parse5's own tree, each at its place in the source", () => {
    const tags = ["p", "b", "i", "a", "li", "ul", "div", "span", "table", "tr", "td", "select", "option", "h1", "head"];
    const piece = fc.oneof(
      fc.constantFrom(...tags.flatMap((name) => [`<${name}>`, `</${name}>`, `<${name} hidden>`])),
      fc.constantFrom("x", "yz", " ", "\r\n", "\r", "&amp;", "&lt", "&#x1F600;", "😀", "&#32;", "& ", "< ", "<!--c-->"),
    );
    const property = fc.property(
      fc.array(piece, { maxLength: 25, size: "max" }),
      fc.integer({ min: 1, max: 40 }),
      (pieces, chunkLength) => {
        const source = pieces.join("");
        const { stretches } = readProse("html", source, {}, chunkLength);
        const shown = textIn(parse(source), ({ attrs }) => attrs?.some(({ name }) => name === "hidden"));
        const read = stretches.filter(({ text }) => text.trim() !== "");
        // Text that a browser moves out of a table is read where it stands.
        const inOrder = (text) => (source.includes("<table") ? [...squeezed(text)].sort().join("") : squeezed(text));
        expect(inOrder(read.map(({ text }) => text).join(""))).toBe(inOrder(shown));
        for (const [index, { text, start, end }] of read.entries()) {
          expect(decodeHTML(source.slice(start, end))).toBe(text);
          expect(start).toBeGreaterThanOrEqual(read[index - 1]?.end ?? 0);
        }
      },
    );
    fc.assert(property, { ...seeded, numRuns: 1000 });
  });
});

describe("selectors", () => {
  const page =
    "<div class='top nav'>Home</div><DIV id=Main class=post>Oars <span class=nav>and</span> sails</DIV><o:p>End</o:p>";
  test.each([
    [{ skipElements: ["DIV.nav"] }, "Oars and sails|End"],
    [{ skipElements: [".nav", " o:p"] }, "Oars sails"],
    [{ elements: ["#Main"] }, "Oars and sails"],
    [{ elements: ["div.nav.top", "span.nav"] }, "Home|and"],
    [{ elements: ["div#Main.post"], skipElements: ["span"] }, "Oars sails"],
  ])("%j", (options, prose) => expect(proseOf("html", page, options)).toBe(prose));

  test("in XML, a name may have a prefix or a full stop, and an id may be xml:id", () => {
    const source = "<r><x:a.b>One</x:a.b><p xml:id='two'>Two</p><p>Three</p></r>";
    expect(proseOf("xml", source, { elements: ["x:A.b", "#two"] })).toBe("One|Two");
  });

  test.each(["div p", "ul>li", "a[href]", "*", "p:first-child", "a:hover", "nav,footer", "", "div.", "//p"])(
    "%j is refused",
    (selector) => {
      for (const from of ["html", "xml"])
        expect(() => proseOf(from, "<p/>", { skipElements: [selector] })).toThrow(
          expect.objectContaining({ code: "BAD_OPTION", message: expect.stringContaining("`skipElements`") }),
        );
    },
  );
});

describe("Markdown", () => {
  test("every example of CommonMark gives the words of its HTML", () => {
    const { tests } = createRequire(import.meta.url)("commonmark-spec");
    const isLeftOut = ({ nodeName }) => ["pre", "script", "style", "textarea"].includes(nodeName);
    const around = (name) => (/^(?:p|li|ul|ol|h\d|hr|br|div|blockquote|td)$/.test(name) ? " " : "");
    const differing = tests.flatMap(({ markdown, html, number }) => {
      const read = readProse("markdown", markdown.replaceAll("→", "\t")).blocks.join(" ");
      const shown = textIn(parse(html.replaceAll("→", "\t")), isLeftOut, around);
      return wordsOf(read) === wordsOf(shown) ? [] : [{ number, markdown, read, shown }];
    });
    expect(tests.length).toBeGreaterThan(600);
    // In this example a browser ends a CDATA section at its first `>`, and shows the rest of it.
    expect(differing.map(({ markdown }) => markdown)).toEqual(["foo <![CDATA[>&<]]>\n"]);
  });

  test.each([
    ["---\n## Oars\n\nThey are long.\n\n---\n\nSails", "Oars|They are long.|Sails"],
    ["---\nShe said this: row on.\nSo we rowed.\n\n---\nSails", "She said this: row on. So we rowed.|Sails"],
    ["---\n\nNote: it rains.\n\n---\nSails", "Note: it rains.|Sails"],
    ["---\n# Oars\n---\nSails", "Oars|Sails"],
    ["---\n# A remark\ntitle: Oars\n\ntags:\n- a\nabout: |\n  Long ones\n...\nSails", "Sails"],
    ["\n---\nTitle: Oars\nLast changed: today\n---\nSails", "Sails"],
    ["---\n---\nSails", "Sails"],
    ["<!-- a -->Oars\n\n<?php x ?> Sails\n\n<script>x</script> Masts", "Oars|Sails|Masts"],
    [
      "See [a [b] c](https://example.org/x) and [d][e] ![f [g]](h.png)\n\n[e]: <https://example.org/y>\n  'Title'",
      "See a [b] c and d",
    ],
    ["[Oars]({{ site.url }}/oars){: .button } are long", "Oars are long"],
    ["See https://example.org/_a_/b now", "See https://example.org/_a_/b now"],
    ["Write to a._b_.@example.org now", "Write to a._b_.@example.org now"],
    [
      "See www.example.org/__init__.py, *or http://example.org/a*",
      "See www.example.org/__init__.py, or http://example.org/a",
    ],
    ["Oars ~sank~ and ~~broke~~ in ~5 or ~6 days", "Oars sank and broke in ~5 or ~6 days"],
    ["a | b\n-|-\nOars | Sails | Masts", "a|b|Oars|Sails|Masts"],
    ["Oars\n:-\nSails", "Oars|Sails"],
    ["Oars[^a] float[^12].\n\n[^a]: One\n    two.\n\n    - Three\n\nSails", "Oars float.|One two.|Three|Sails"],
    ["Oars <span hidden>gone</span>float<sup><a href='#n'>1</a></sup> <a\nhref='x'>well</a>", "Oars float well"],
    ["<table>\n<tr><td>\n\nOars\n\n</td><td>Sails</td><td>Masts</td></tr></table>", "Oars|Sails|Masts"],
    ["<details>\n<pre>\na\n\nb `c`\n</pre> Oars\n\n<div>\n<!--\n\nGone\n\n<p>--> Sails", "Oars|Sails"],
    ["<div hidden>\n\nGone\n\n</div>\n\n<div class='not hidden-x'>\n\nOars\n\n</div>", "Oars"],
    ['Oars\n{{< figure src="https://example.org/a.png" >}}\n{% include b.html %}\nSails', "Oars|Sails"],
    ['=== "Tab"\n\n    Oars\n\n!!! info inline end\n    Sails', "Oars|Sails"],
  ])("%j", (source, prose) => expect(proseOf("markdown", source)).toBe(prose));

  test("in any soup of marks, each word is at its place in the source", () => {
    const blocks = [
      "\n",
      "\n\n",
      "\r\n",
      "\t",
      "    ",
      "> ",
      "- ",
      "1. ",
      "# ",
      "|",
      "\n-|-\n",
      "\n[^n]: ",
      "\n[r]: /u\n",
    ];
    const spans = [
      "ab",
      "c d",
      "😀",
      " ",
      "*",
      "**",
      "_",
      "~",
      "~~",
      "`",
      "[",
      "![",
      "](u)",
      "[r]",
      "[^n]",
      "\\",
      "<b>",
    ];
    const property = fc.property(fc.array(fc.constantFrom(...blocks, ...spans), { maxLength: 15 }), (pieces) => {
      const source = pieces.join("");
      const read = readProse("markdown", source).stretches.filter(({ text, isName }) => text.trim() !== "" && !isName);
      for (const [index, { text, start, end }] of read.entries()) {
        expect(source.slice(start, end)).toBe(text);
        expect(start).toBeGreaterThanOrEqual(read[index - 1]?.end ?? 0);
      }
    });
    fc.assert(property, { ...seeded, numRuns: 1000 });
  });

  test("a long document reads as its parts do, with its definitions at the end", () => {
    const parts = [
      "A [far link][far] and\na note[^far].\n\n",
      "- Oars\n\n  float\n- Sails\n  - tear\n\n",
      "```\nNo\n\nprose\n```\n",
      "> Masts\nbreak\n\n",
      "<!--\n\nNo prose\n\n-->\n",
      "a|b\n-|-\nc|d\n\n",
      "Title\n===\n\n    code\n\n    code\n\n",
    ];
    const definitions = "[far]: https://example.org\n[^far]: Far\n";
    const once = readProse("markdown", parts.join("") + definitions).blocks;
    const { blocks } = readProse("markdown", parts.join("").repeat(120) + definitions);
    expect(blocks).toEqual([...Array(120).fill(once.slice(0, -1)).flat(), "Far"]);
  });

  test.each([
    [
      "a quotation",
      "",
      "> - Oars\n>\n>   1.  float\n>\n>       well\n>\n>           code\n",
      ["Oars", "float", "well"],
    ],
    ["a list item", "- #\n", "  - Oars\n    - float\n\n      well\n", ["Oars", "float", "well"]],
    ["a footnote", "[^a]: #\n", "\n    Oars\n", ["Oars"]],
    ["a table in a list", "1. | | |\n   |-|-|\n", "   |Oars|`a\\|b`|\n", ["Oars", "a|b"]],
  ])("%s may have thousands of lines", (_name, opening, part, blocks) => {
    expect(readProse("markdown", opening + part.repeat(700)).blocks).toEqual(Array(700).fill(blocks).flat());
  });

  test("a very long block stays one block", () => {
    const lines = "the *old\n     oar* broke\n".repeat(1000);
    expect(readProse("markdown", `${lines}\n~~~\n${lines}~~~\nEnd`).blocks).toEqual([
      wordsOf(lines.replaceAll("*", "")),
      "End",
    ]);
  });
});

describe("XML", () => {
  const tei = (body) => `<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><p>${body}</p></text></TEI>`;
  test.each([
    ["An <app>\n<rdg>oar</rdg>\n<rdg>ore</rdg>\n<note>Faint</note></app>.", "An oar."],
    ["An <app><rdgGrp><rdg>ore</rdg></rdgGrp><rdgGrp><lem>oar<wit>K</wit></lem></rdgGrp></app>.", "An oar."],
    ["An <app><lem/><rdg>old</rdg></app> oar.", "An oar."],
    ["An <app><lem>old <app><rdg>oar</rdg><rdg>ore</rdg></app></lem><rdg>axe</rdg></app>.", "An old oar."],
    ["An <anchor xml:id='a'/>oar<app from='#a'><lem>oar</lem><rdg>ore</rdg></app>.", "An oar."],
    ["An <choice><sic>ore</sic><corr>oar</corr><corr>ear</corr></choice>.", "An oar."],
    ["An <choice><sic>oor</sic><choice><orig>ore</orig><reg>oar</reg></choice></choice>.", "An oar."],
    ["An <choice><abbr>oar</abbr><orig>ore</orig></choice>.", "An oar."],
    ["An <expan>o<am>~</am><ex>ar</ex></expan> of <abbr>Mr<am>.</am></abbr> Lee", "An oar of Mr. Lee"],
    ["An o<subst>\n<del>re</del>\n<add>ar</add>\n</subst> <restore><del>broke</del></restore>.", "An oar broke."],
    ["A <hi>rud-</hi>\n<fw>12</fw><pb break='no'/>\n<lb break='no'/><hi>der</hi>.", "A rudder."],
    [
      "A rud¬<lb/>\nder, a <w>ru<lb/>dder</w>, a <w part='I'>rud-</w> <w part='F'>der</w>",
      "A rudder, a rudder, a rudder",
    ],
    ["In Anglo-<lb break='no'/>Saxon, 1914-<lb break='no'/>18", "In Anglo-Saxon, 1914-18"],
  ])("TEI %j", (body, prose) => expect(proseOf("xml", tei(body))).toBe(prose));

  test("skipping the editor's reading gives the source's", () => {
    const source = tei("An <choice><orig>ore</orig><reg>oar</reg></choice> <app><lem>sank</lem><rdg>sunk</rdg></app>");
    expect(proseOf("xml", source, { skipElements: ["reg", "lem"] })).toBe("An ore sunk");
  });

  test.each([
    ['<!-- <!ENTITY x "old"> --><?pi <!ENTITY x "older"> ?><!ENTITY x "new"><!ENTITY x "newer">', "new"],
    [`<!ENTITY y '<!ENTITY x "quoted">'><!ENTITY x "R&#38;#38;D &amp;lt; &#38;z;"><!ENTITY z "z">`, "R&D &lt; z"],
    [`<!ENTITY % x "other"><!ENTITY % all '<!ENTITY x "inner">'> %all;`, "inner"],
    ['<!ENTITY x "<p>One</p><p>T<i>w</i>o<!-- &no; --> <![CDATA[<3]]></p>">', "One|Two <3"],
  ])("the declarations %s", (dtd, prose) => expect(proseOf("xml", `<!DOCTYPE a [${dtd}]><a>&x;</a>`)).toBe(prose));

  test.each([
    ["<play><style>Plain</style><script>He rows</script><screen>Wide</screen></play>", "Plain|He rows|Wide"],
    ["<faq><q>Why</q><a>Because</a></faq>", "Why|Because"],
    ["<r><div xmlns='http://www.w3.org/1999/xhtml'><style>p{}</style>Oars</div><style>Plain</style></r>", "Oars|Plain"],
    ["<r xmlns:s='http://www.w3.org/2000/svg'><p>Oars<s:svg><s:style>p{}</s:style></s:svg></p></r>", "Oars"],
    ["<book><para>Oars</para><screen>ls -l</screen></book>", "Oars"],
    ["<rss><title><![CDATA[Oars &amp; sails]]></title></rss>", "Oars & sails"],
  ])("%j", (source, prose) => expect(proseOf("xml", source)).toBe(prose));
});

describe("subtitles", () => {
  const cues = (...texts) =>
    `WEBVTT\n\n${texts.map((text, at) => `00:0${at}.000 --> 00:0${at + 1}.000\n${text}\n\n`).join("")}`;
  test.each([
    [["We <3 oars > sails, x <y and z> <inaudible>"], "We <3 oars > sails, x <y and z> <inaudible>"],
    [['{\\an8}{y:i}<font color="#fff">Row</font><BR/>on\\Nnow'], "Row on now"],
    [["<ruby.a>漢<rt.b><i>かん</i></rt>字<rt>じ</ruby>だ"], "漢字だ"],
    [["&ndash; Row\n\u200f<i>- Why</i><br>&#45;Because", "-5 is cold"], "Row|Why|Because -5 is cold"],
    [["- Row on. - Why? - So - so."], "Row on.|Why?|So - so."],
    [["<v Ann>We row</v>", "<v Ann>all day</v> she said"], "We row all day|she said"],
    [["<v Ann>We row", "all day", "<v Bo>Do you"], "We row all day|Do you"],
  ])("%j", (texts, prose) => expect(proseOf("subtitles", cues(...texts))).toBe(prose));

  test("a voice's name is decoded, and ends with its tag", () => {
    const { stretches } = readProse("subtitles", cues("<v.loud Kim &amp;&#10;Lee>Row</v> Silence"));
    const speakers = stretches.flatMap(({ text, notes }) => (notes ? [[text, notes.first.at(-2)]] : []));
    expect(speakers).toEqual([
      ["Row", "# speaker = Kim & Lee"],
      ["Silence", undefined],
    ]);
  });
});

test.each([
  ["markdown", "\tWe rowed.\n", {}, /indented/],
  ["markdown", "```\nWe rowed.\n", {}, /fence/],
  ["markdown", "---\ntitle: Oars\n---\n", {}, /front matter/],
  ["html", "<div id=app></div><script>start()</script><noscript>Turn on scripts</noscript>", {}, /save the page/],
  ["html", `<script>${"x".repeat(99)}</script><pre>We rowed.</pre>`, {}, /name pre in `elements`/],
  ["html", "<main>We rowed.</main>", { skipElements: ["main"] }, /<main>.*`skipElements`/],
  ["html", "<main></main>We rowed.", { elements: ["main"] }, /`elements` matches/],
  ["xml", "<rows><row text='We rowed.'/></rows>", {}, /attributes are not read/],
  ["subtitles", "WEBVTT\nWe rowed.\n", {}, /No cue/],
])("%s that gives no words says why (%#)", (from, source, options, reason) => {
  const { blocks, reading } = readProse(from, source, options);
  expect([blocks, reading.whyEmpty()]).toEqual([[], expect.stringMatching(reason)]);
});
