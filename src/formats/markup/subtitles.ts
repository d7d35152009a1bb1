// SubRip (.srt) and WebVTT. The cues run on as one text, so that a sentence may span several.
import { decodeHTMLStrict } from "entities/decode";
import { errorAt, quote } from "../../document/messages.ts";
import { Flow, readingWhole } from "./flow.ts";
import type { ProseReader } from "./prose.ts";

const TIME = String.raw`(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?`;
const TIMING = RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}(?:\s|$)`);
const BROKEN_TIMING = /^\s*\d+:\d\S*\s*[-–—]+\s*>/;
/** These open a block of WebVTT that is no cue. */
const OTHER_BLOCK = /^\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)/;
/** A tag, a time within a cue, or a position as SubStation Alpha gives it. */
const TAG = /<rt>[^<]*|<\/?[a-z\d][^<>]*>|\{\\[^{}]*\}/gi;
const VOICE = /^<v(?:\.\S+)?\s+([^>]+)>/;
/** A dash or chevrons at the start of a line bring in another speaker. */
const TURN = /^\s*(?:<[^<>]*>|\{\\[^{}]*\})*(?:[-–—](?![-\d])|>>+|(?:&gt;){2,})/;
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

function readSubtitles(source: string, flow: Flow, file: string): void {
  const lines = source.split("\n");
  const isWebVtt = /^\ufeff?WEBVTT/.test(source);
  let cue: Record<"start" | "end", ReturnType<typeof timeOf>> | undefined;
  /** The voice of this cue, and the latest that any cue had. */
  let [speaker, lastVoice]: (string | undefined)[] = [];
  let isInOtherBlock = false;
  const isRolling = WORD_TIME.test(source);
  let lastSaid = "";

  function setNotes(): void {
    const speakers = speaker === undefined ? [] : [`# speaker = ${speaker}`];
    flow.notes = cue && {
      first: [...speakers, `# start_time = ${cue.start.text}`],
      last: [`# end_time = ${cue.end.text}`],
    };
  }

  function readText(line: string, start: number): void {
    const said = line.replace(TAG, "").trim();
    if (isRolling && said === lastSaid && !WORD_TIME.test(line)) return;
    lastSaid = said;
    const turn = TURN.exec(line)?.[0].length ?? 0;
    const standsAlone = SOUND.test(line.slice(turn).replace(TAG, ""));
    if (turn > 0 || standsAlone) flow.endBlock();
    let from = turn;
    for (const { index, 0: tag } of line.matchAll(TAG)) {
      if (index > from) flow.addEncoded(line.slice(from, index), start + from, decodeHTMLStrict);
      from = Math.max(from, index + tag.length);
      const voice = VOICE.exec(tag)?.[1].trim();
      if (voice === undefined) continue;
      if (voice !== lastVoice) flow.endBlock();
      [speaker, lastVoice] = [voice, voice];
      setNotes();
    }
    flow.addEncoded(line.slice(from), start + from, decodeHTMLStrict);
    if (standsAlone) flow.endBlock();
    else flow.space("\n");
  }

  for (let index = 0, start = 0; index < lines.length; start += lines[index++].length + 1) {
    const line = lines[index];
    const timing = TIMING.exec(line);
    const opensBlock = !lines[index - 1]?.trim();
    const isCueName = (/^\s*\d+\s*$/.test(line) || (isWebVtt && opensBlock)) && nextIsTiming(lines, index);
    if (opensBlock) isInOtherBlock = isWebVtt && OTHER_BLOCK.test(line);
    if (timing) {
      const next = { start: timeOf(timing.slice(1, 5)), end: timeOf(timing.slice(5)) };
      if (cue && next.start.seconds - cue.end.seconds > MAX_PAUSE_SECONDS) flow.endBlock();
      [cue, speaker, isInOtherBlock] = [next, undefined, false];
      setNotes();
    } else if (line.trim() === "" || isCueName || isInOtherBlock) continue;
    else if (cue && !BROKEN_TIMING.test(line)) readText(line, start);
    else {
      const problem = `${quote(line.trim())} stands where a cue's times should, such as 00:00:01,000 --> 00:00:03,500.`;
      throw errorAt({ file, line: index + 1 }, "SUBTITLE_TIMING", `${problem} Mend it, or use --from text.`);
    }
  }
  flow.endBlock();
}

/** A line of times that is malformed counts too, so that the message is about that line. */
function nextIsTiming(lines: readonly string[], index: number): boolean {
  const next = lines[index + 1] ?? "";
  return TIMING.test(next) || BROKEN_TIMING.test(next);
}

export const subtitles: ProseReader = (sink, { file }) =>
  readingWhole(file, (source) => readSubtitles(source, new Flow(sink), file));
