// What is made from a block's columns: the network's input, and then either sentences or CoNLL-U.

import { certificateOf } from "../document/comments.ts";
import { NO_SPACE_AFTER } from "../document/metadata.ts";
import { blankWord, type Sentence } from "../document/sentence.ts";
import { formOf, spacingEntries } from "../formats/spacing.ts";
import { type Example, type Prediction, unknownCells } from "../models/network.ts";
import type { Block, BlockSentence } from "../text/block.ts";
import { plainSpelling } from "../text/forms/spelling.ts";
import { codePointsBefore, sourceOffset } from "../text/origin.ts";
import { codePointCount, type TextPiece } from "../text/pieces.ts";
import { type Names, VERBATIM, withStandIns } from "./names.ts";

export function namesIn({ forms, pieces, names }: Block, { first, end }: BlockSentence): Names {
  const found: Names = [];
  for (let token = first, word = 0; names && token < end; word += pieces[token++]?.length ?? 1)
    if (names.has(token)) found.push([word, forms[token]]);
  return found;
}

export function examplesIn(block: Block): Example[] {
  const { forms: tokens, pieces, sentences } = block;
  return sentences.map((sentence) => {
    const { first, end } = sentence;
    const forms: string[] = [];
    for (let token = first; token < end; token++) {
      const words = pieces[token];
      if (words) for (const { form } of words) forms.push(plainSpelling(formOf(form)));
      else forms.push(plainSpelling(tokens[token]));
    }
    const unknown = unknownCells(forms.length);
    const example = { forms, upos: unknown, xpos: unknown, feats: unknown, heads: unknown, deprels: unknown };
    return withStandIns(example, namesIn(block, sentence));
  });
}

function textOf({ forms, starts, ends }: Block, { first, end }: BlockSentence): string {
  let text = forms[first];
  for (let token = first + 1; token < end; token++)
    text += starts[token] === ends[token - 1] ? forms[token] : ` ${forms[token]}`;
  return text;
}

/** Where in the document's source the piece's unit at `offset` starts (side 0) or ends (side 1). */
const placeOf = ({ origin, position: { units } }: TextPiece, offset: number, side: 0 | 1): number =>
  origin ? sourceOffset(origin, units + offset, side) : units + offset + side;

/** Gives each token's MISC. With `ranges` it must be asked for every token in turn, since it counts code points. */
function miscReader(
  piece: TextPiece,
  { forms, starts, ends, names }: Block,
  ranges: boolean,
): (sentence: BlockSentence, token: number) => string[] {
  const { text, position, endsDocument, mayEndGlued, origin } = piece;
  let [counted, codePoint] = [0, position.codePoints];
  function codePointAt(offset: number, side: 0 | 1): number {
    if (origin) return codePointsBefore(origin, placeOf(piece, offset - side, side));
    codePoint += codePointCount(text.slice(counted, offset));
    counted = offset;
    return codePoint;
  }
  return ({ first, end, from, to }, token) => {
    const isLast = token + 1 === forms.length;
    const before = token === first ? text.slice(from, starts[token]) : "";
    const after = text.slice(ends[token], token + 1 < end ? starts[token + 1] : to);
    const spelling = text.slice(starts[token], ends[token]);
    const misc = spacingEntries(forms[token], { before, after, spelling }, isLast && endsDocument);
    if (ranges) misc.push(`TokenRange=${codePointAt(starts[token], 0)}:${codePointAt(ends[token], 1)}`);
    if (names?.has(token)) misc.push(VERBATIM);
    return isLast && !mayEndGlued ? misc.filter((entry) => entry !== NO_SPACE_AFTER) : misc;
  };
}

/** They have words, but no annotation yet. */
export function sentencesIn(piece: TextPiece, block: Block, ranges: boolean): Sentence[] {
  const miscOf = miscReader(piece, block, ranges);
  const startOf = (offset: number): number => placeOf(piece, offset, 0);
  const endOf = (offset: number): number => placeOf(piece, offset - 1, 1);
  return block.sentences.map((own) => {
    const text = textOf(block, own);
    const sentence: Sentence = {
      words: [],
      multiwordTokens: [],
      emptyNodes: [],
      comments: [...own.comments, `# text = ${text}`],
      text,
    };
    if (piece.about) sentence.document = structuredClone(piece.about);
    const { words, multiwordTokens } = sentence;
    for (let token = own.first; token < own.end; token++) {
      const [form, pieces, misc] = [block.forms[token], block.pieces[token], miscOf(own, token)];
      const [start, end] = [block.starts[token], block.ends[token]];
      if (pieces)
        multiwordTokens.push({
          first: words.length + 1,
          last: words.length + pieces.length,
          form,
          feats: {},
          misc,
          start: startOf(start),
          end: endOf(end),
        });
      for (const part of pieces ?? [{ form, start: 0, end: end - start }]) {
        const word = blankWord(words.length + 1, pieces ? formOf(part.form) : form);
        if (!pieces) word.misc = misc;
        word.start = startOf(start + part.start);
        word.end = endOf(start + part.end);
        words.push(word);
      }
    }
    return Object.assign(sentence, { start: startOf(block.starts[own.first]), end: endOf(block.ends[own.end - 1]) });
  });
}

/** The same text as `formatConllu` makes of the parsed sentences, with no object for any word. It writes no confidence. */
export function conlluOf(piece: TextPiece, block: Block, predictions: readonly Prediction[], ranges: boolean): string {
  const miscOf = miscReader(piece, block, ranges);
  let lines = "";
  for (const [index, sentence] of block.sentences.entries()) {
    const { lemma, upos, xpos, feats, heads, deprels, certified } = predictions[index];
    let word = 0;
    function addWord(form: string, misc: string): void {
      const tags = `${upos?.[word] || "_"}\t${xpos?.[word] || "_"}\t${feats?.[word] || "_"}`;
      lines += `${word + 1}\t${form}\t${lemma?.[word] || "_"}\t${tags}\t${heads[word]}\t${deprels[word]}\t_\t${misc}\n`;
      word++;
    }
    lines += `${sentence.comments.join("\n")}\n# text = ${textOf(block, sentence)}\n`;
    if (certified !== undefined) lines += `${certificateOf(certified)}\n`;
    for (let token = sentence.first; token < sentence.end; token++) {
      const [form, pieces, entries] = [block.forms[token], block.pieces[token], miscOf(sentence, token)];
      const misc = entries.length > 1 ? entries.join("|") : (entries[0] ?? "_");
      if (!pieces) addWord(form, misc);
      else {
        lines += `${word + 1}-${word + pieces.length}\t${form}\t_\t_\t_\t_\t_\t_\t_\t${misc}\n`;
        for (const part of pieces) addWord(formOf(part.form), "_");
      }
    }
    lines += "\n";
  }
  return lines;
}
