// SubRip (.srt) and WebVTT. The cues run on as one text, so that a sentence may span several.
import { decodeHTMLStrict } from "entities/decode";
import { errorAt, quote } from "../../document/messages.ts";
import { Flow, partsOf, readingWhole } from "./flow.ts";
import type { ProseReader, Stretch } from "./prose.ts";

const TIME = String.raw`(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?`;
const TIMING = RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}(?:\s|$)`);
const BROKEN_TIMING = /^\s*\d+:\d\S*\s*[-–—]+\s*>/;
/** These keywords open a block of WebVTT that is not a cue. */
const OTHER_BLOCK = /^\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)/;
/** Only what players understand is a tag, so `<3` and `<inaudible>` stay text. */
const TAG = [
  String.raw`<\/?(?:[biusc]|em|strong|ruby|r[btp]|br|v|lang|font|span|div|p|a|su[bp])(?:\.[^\s<>]*)?(?:\s+[\w-]+\s*=[^<>]*)?\s*\/?>`,
  String.raw`<(?:v|lang)(?:\.[^\s<>]*)?\s[^<>]*>`,
  // WebVTT times a word within a cue in this way.
  String.raw`<[\d:]+\.\d+>`,
  // SubRip files keep the styles and line breaks of SubStation Alpha and MicroDVD.
  String.raw`\{(?:\\[^{}]*|[ycfsp]:[^{}]*|\/?[biu])\}`,
].join("|");
const MARKUP = RegExp(`${TAG}|&#?\\w+;|\\\\N|[\\u200e\\u200f\\u202a-\\u202e]`, "gi");
const LINE_BREAK = /^(?:<\/?(?:br|p|div)\b|\\N)/i;
/** Marks that only set the direction of a line on the screen. */
const DIRECTION_MARK = /^[\u200e\u200f\u202a-\u202e]$/;
const VOICE = /^<v(?:\.\S*)?\s+([^>]+)>/i;
/** A dash or chevrons at the start of a line bring in another speaker. A minus sign before a digit does not. */
const TURN = /^\s*(?:[-\u2010–](?![-\d])|[—―]|>>+)/;
/** In a line that opens with a dash, a dash after the end of a sentence brings in the next speaker. */
const LATER_TURN = /(?<=[.!?…]\s{1,9})[-\u2010–—―](?![-\d])/g;
/** A line such as "[door slams]" is no part of the speech around it. */
const SOUND = /^\s*(?:\[[^\]]*\]|\([^)\p{Ll}]*\)|[♪♫ ]+)\s*$/u;
/** Automatic captions time each word, and roll: a cue first repeats the line that the one before it added. */
const WORD_TIME = /<[\d:]+\.\d+><c>/;
/** No sentence runs across a longer silence. */
const MAX_PAUSE_SECONDS = 5;

function timeOf([hours = "0", minutes, seconds, fraction = ""]: string[]): { text: string; seconds: number } {
  const clock = [hours, minutes, seconds].map((part) => part.padStart(2, "0")).join(":");
  return {
    text: `${clock}.${fraction.padEnd(3, "0")}`,
    seconds: 3600 * Number(hours) + 60 * Number(minutes) + Number(`${seconds}.${fraction}`),
  };
}

interface Cue {
  start: ReturnType<typeof timeOf>;
  end: ReturnType<typeof timeOf>;
  /** The name in the voice tag that is open. */
  speaker?: string;
  /** Whether a tag is open that holds the reading of a ruby text. */
  isInReading?: boolean;
}

/** Decoded text, with the voice that it is in. */
interface Speech extends Stretch {
  speaker: string | undefined;
}

/** What one line of a cue says, as one list for each line that a player shows. The cue keeps the tags that stay open. */
function speechIn(line: string, offset: number, cue: Cue): Speech[][] {
  const shown: Speech[][] = [[]];
  for (const { text: written, start, end, isMatch } of partsOf(line, offset, MARKUP)) {
    const text = isMatch ? decodeHTMLStrict(written) : written;
    const voice = isMatch && VOICE.exec(written)?.[1];
    if (!isMatch || written.startsWith("&")) {
      if (!cue.isInReading && !DIRECTION_MARK.test(text))
        shown[shown.length - 1].push({ text, start, end, speaker: cue.speaker });
    } else if (voice) cue.speaker = decodeHTMLStrict(voice).replace(/\s+/g, " ").trim() || undefined;
    else if (/^<\/v\b/i.test(text)) cue.speaker = undefined;
    else if (/^<\/?(?:ruby|r[btp])\b/i.test(text)) cue.isInReading = /^<r[tp]/i.test(text);
    else if (LINE_BREAK.test(text)) shown.push([]);
  }
  return shown;
}

const textOf = (speech: readonly Speech[]): string => speech.map(({ text }) => text).join("");

/** Adds a line that a player shows, and begins a paragraph wherever another speaker comes in. */
function addLine(flow: Flow, speech: readonly Speech[], cue: Cue, onSpeaker: (speaker?: string) => void): void {
  const said = textOf(speech);
  const turn = TURN.exec(said)?.[0].length ?? 0;
  const standsAlone = SOUND.test(said.slice(turn));
  const laterTurns = new Set(turn > 0 ? Array.from(said.matchAll(LATER_TURN), ({ index }) => index) : []);
  if (turn > 0 || standsAlone) flow.endBlock();
  /** Where the next piece stands in `said`. */
  let at = 0;
  for (const { text, start, end, speaker } of speech) {
    if (text.trim() !== "") onSpeaker(speaker);
    flow.notes = {
      first: [...(speaker ? [`# speaker = ${speaker}`] : []), `# start_time = ${cue.start.text}`],
      last: [`# end_time = ${cue.end.text}`],
    };
    const isEntity = end - start !== text.length;
    let from = Math.max(0, turn - at);
    for (let to = from; to <= text.length; to++) {
      if (to < text.length && !laterTurns.has(at + to)) continue;
      flow.add(text.slice(from, to), isEntity ? start : start + from, isEntity ? end : start + to);
      if (to < text.length) flow.endBlock();
      from = to + 1;
    }
    at += text.length;
  }
  if (standsAlone) flow.endBlock();
  else flow.space("\n");
}

function readSubtitles(source: string, flow: Flow, file: string): void {
  const lines = source.split("\n");
  const isWebVtt = /^\s*WEBVTT/.test(source);
  const isRolling = WORD_TIME.test(source);
  let cue: Cue | undefined;
  let isInOtherBlock = false;
  let lastSaid = "";
  let lastSpeaker: string | undefined;
  /** A sentence may run on from a cue that leaves its voice tag open into cues that name nobody. */
  let isVoiceLeftOpen = false;

  function onSpeaker(speaker?: string): void {
    if (speaker === undefined && isVoiceLeftOpen) return;
    if (speaker !== lastSpeaker) flow.endBlock();
    lastSpeaker = speaker;
    isVoiceLeftOpen = false;
  }

  for (let index = 0, start = 0; index < lines.length; start += lines[index++].length + 1) {
    const line = lines[index];
    const timing = TIMING.exec(line);
    const opensBlock = !lines[index - 1]?.trim();
    const isCueName = (/^\s*\d+\s*$/.test(line) || (isWebVtt && opensBlock)) && nextIsTiming(lines, index);
    if (opensBlock) isInOtherBlock = isWebVtt && OTHER_BLOCK.test(line);
    if (timing) {
      const next: Cue = { start: timeOf(timing.slice(1, 5)), end: timeOf(timing.slice(5)) };
      if (cue && next.start.seconds - cue.end.seconds > MAX_PAUSE_SECONDS) flow.endBlock();
      if (cue?.speaker) isVoiceLeftOpen = true;
      cue = next;
      isInOtherBlock = false;
    } else if (line.trim() === "" || isCueName || isInOtherBlock) continue;
    else if (cue && !BROKEN_TIMING.test(line)) {
      for (const speech of speechIn(line, start, cue)) {
        const said = textOf(speech).trim();
        if (!isRolling || said !== lastSaid || WORD_TIME.test(line)) addLine(flow, speech, cue, onSpeaker);
        lastSaid = said;
      }
    } else {
      flow.endBlock();
      const problem = `${quote(line.trim())} stands where a cue's times should, such as 00:00:01,000 --> 00:00:03,500.`;
      throw errorAt({ file, line: index + 1 }, "SUBTITLE_TIMING", `${problem} Mend it, or set \`from\` to text.`);
    }
  }
  flow.endBlock();
}

/** A line of times that is malformed counts too, so that the message is about that line. */
function nextIsTiming(lines: readonly string[], index: number): boolean {
  const next = lines[index + 1] ?? "";
  return TIMING.test(next) || BROKEN_TIMING.test(next);
}

const NO_CUES = "No cue has any text. In WebVTT, a blank line and a line of times must come before what is said.";

export const subtitles: ProseReader = (sink, { file }) =>
  readingWhole(
    file,
    (source) => readSubtitles(source, new Flow(sink), file),
    () => NO_CUES,
  );
