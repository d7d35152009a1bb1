const UNUSUAL = /[^ -~]/;
/** Zero-width joiners and non-joiners are part of the spelling in several scripts, and U+FE0F of emoji. */
const INVISIBLE = /(?!\u200c|\u200d|\ufe0f)\p{Default_Ignorable_Code_Point}/gu;

/** A word as networks see it: in NFC, with straight quotes, and without ligatures or invisible characters. */
export function plainSpelling(form: string): string {
  if (!UNUSUAL.test(form)) return form;
  const plain = form
    .replace(INVISIBLE, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"));
  return (plain || form).normalize("NFC");
}

export function capitalized(word: string): string {
  const [first = ""] = word;
  return first.toUpperCase() + word.slice(first.length);
}
