// The words that bear on a clause in German. The lists are model-written.
import type { ReadyWords } from "../lists.ts";

export const de: ReadyWords = {
  common: `
    der | die | das | den | dem | ein | und | ist | sein | haben | hat | werden | nicht | kein | ich | sie | wir |
    zu | mit | von | auf | für | oder`,
  negations: `
    nicht | nie | niemals | kein | keine | keinen | keinem | keiner | keines | keins | keinerlei | keineswegs |
    keinesfalls | niemand | niemanden | niemandem | nichts | nirgends | nirgendwo | weder | !nicht nur | !nicht bloß |
    !nicht zuletzt | !nichts als | !oder nicht | !nicht allein … sondern`,
  modals: `
    können | kann | kannst | könnt | konnte* | könnte* | müssen | muss | muß | musst | müsst | musste* | müsste* |
    dürfen | darf | darfst | dürft | durfte* | dürfte* | sollen | soll | sollst | sollt | sollte* | wollen | will |
    willst | wollt | wollte* | möchte* | würde | würden | würdest | würdet | hätte* | wäre* | vielleicht |
    möglicherweise | eventuell | wahrscheinlich | vermutlich | womöglich | angeblich | hoffentlich | fast | beinahe |
    morgen | übermorgen | wohl | !sich wohl | !mich wohl | !uns wohl | !fast alle* | !fast jede* | !fast immer`,
  modalVerbs: `
    werden | wird | wirst | werde | werdet | mögen | mag | brauchen | erlaubt | gestattet | verboten | möglich | nötig`,
  commands: `
    ^bitte | bitte$ | mir bitte | uns bitte | Sie bitte | doch bitte | ^lass uns | ^lasst uns | sei | seien`,
  openingVerbs: "*",
  alternatives: "oder | noch",
  contrasts: "sondern | aber | doch",
  conditions: "wenn | falls | sofern | solange | sobald | !auch wenn | !selbst wenn | !wenn auch",
  reasons: "weil | da | obwohl | obgleich | zumal | !nicht weil",
  times: "nachdem | während | als | seit | seitdem | sobald | indem | !als ob | !als wenn | !als dass",
  givingVerbs: "schicken | senden | verkaufen | liefern | übergeben | schreiben | zahlen | spenden",
  recipients: "an",
};
