// Conjugates Korean verbs and adjectives. A lemma names its stem and endings, as 모르+았+어요 does for 몰랐어요.
// The rules work on jamo, the letters into which NFD takes each syllable apart.

const jamo = (text: string): string => text.normalize("NFD");
const pattern = (source: string): RegExp => RegExp(jamo(source));

/** Of several rewritings of a word's end, the first that fits applies. */
function rewriter(rules: Record<string, string>): (word: string) => string {
  const compiled = Object.entries(rules).map(([end, into]) => [pattern(`${end}$`), jamo(into)] as const);
  return (word) => {
    const fitting = compiled.find(([end]) => end.test(word));
    return fitting ? word.replace(...fitting) : word;
  };
}

/** The irregular stems change before a vowel. A hyphen stands where the stem still counts as closed. */
const beforeVowel = rewriter({
  "(잡|입|씹|뽑|접|집|업|좁|꼽|수줍)": "$1",
  ᆸ: "우",
  "(^드|^거|^시|깨다|알아드)ᆮ": "$1ᆯ-",
  "(지|나|이|부|저|그)ᆺ": "$1-",
  "(러|떠|라|마|야|가)ᇂ": "$1~",
});

/** A stem runs together with the 아 or 어 after it. A tilde stands for the ㅎ that an adjective has lost. */
const contracted = rewriter({
  하아: "해",
  "ᅣ~아": "ᅤ",
  ".~ᄋ.": "ᅢ",
  "^(도|고)우아": "$1와",
  "ᅮᄋ.": "ᅯ",
  "(따|치|들|다다)르ᄋ(.)": "$1ᄅ$2",
  "르ᄋ(.)": "ᆯᄅ$1",
  "ᅳᄋ(.)": "$1",
  "([ᅡᅥᅢᅦᅧ])ᄋ.": "$1",
  ᅩ아: "ᅪ",
  ᅵ어: "ᅧ",
  되어: "돼",
});

/** After ㅏ or ㅗ, an ending has 아, and otherwise 어. A last syllable with ㅡ leaves that to the one before. */
const BRIGHT = pattern("[ᅡᅣᅩ][ᆨ-ᆺᆼ-ᇂ]?(?:[ᄀ-ᄒ]ᅳ|[-~])?$|^(?:도|고)우$");
const OPEN = /[ᅡ-ᅵᆯ~]$/;
/** After a vowel or ㄹ, an ending loses the first letters of 으, 습 or 는다. */
const LINK = pattern("^(?:으|스(?=ᆸ)|느(?=ᆫᄃ[ᅡᅢ]))");
const DROPS_L = /^[ᄂᄉᆫᆯᆸ]/;
/** A lemma writes a lone consonant as a letter of its own. */
const LONE: Record<string, string> = { ᆫ: "ㄴ", ᆯ: "ㄹ", ᆷ: "ㅁ", ᆸ: "ㅂ" };

/** Gives the word with one more ending, and the ending as the lemma writes it. */
function suffixed(word: string, ending: string): [word: string, morpheme: string] {
  const stem = ending.startsWith("ᄋ") ? beforeVowel(word) : word;
  if (ending.startsWith(jamo("아"))) {
    const [vowel, rest] = [jamo(BRIGHT.test(stem) ? "아" : "어"), ending.slice(2)];
    return [contracted(stem + vowel) + rest, vowel + rest];
  }
  const own = OPEN.test(stem) ? ending.replace(LINK, "") : ending;
  const joined = (DROPS_L.test(own) ? stem.replace(/ᆯ$/, "") : stem) + own;
  return [joined.replace("ᆯᆷ", "ᆱ"), own.replace(/^./, (first) => LONE[first] ?? first)];
}

/** `endings` are as they stand after 잡, such as 으시+았+아요. The stem may have several parts, as 공부+하 has. */
export function conjugated(stem: string, endings: string): Record<"form" | "lemma", string> {
  const morphemes = [stem];
  let word = jamo(stem.replaceAll("+", ""));
  for (const ending of jamo(endings).split("+")) {
    const [longer, morpheme] = suffixed(word, ending);
    word = longer.replace(/[-~]/, "");
    morphemes.push(morpheme);
  }
  const form = word.normalize("NFC");
  const lemma = morphemes.join("+").normalize("NFC");
  return { form: lemma.endsWith("시+어요") && endings.includes("시") ? form.replace(/셔요$/, "세요") : form, lemma };
}
