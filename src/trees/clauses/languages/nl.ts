// The words that bear on a clause in Dutch. The lists are model-written.
import type { ReadyWords } from "../lists.ts";

export const nl: ReadyWords = {
  common: `
    de | het | een | van | en | is | zijn | hebben | heeft | worden | niet | geen | nooit | ik | hij | ze | dat | op |
    te | met | voor | of | maar`,
  negations: `
    niet | geen | nooit | nimmer | niemand | niets | niks | nergens | noch | geenszins | evenmin | !niet enkel |
    !niet slechts | !niets dan | !of niet | !niet minder dan | !niemand minder | !niet alleen … maar |
    !niet alleen … ook`,
  modals: `
    kunnen | kan | kun | kunt | kon | konden | moeten | moet | moest | moesten | mogen | mag | mocht | mochten |
    willen | wil | wilt | wilde | wilden | wou | zullen | zal | zul | zult | zou | zouden | hoeven | hoef | hoeft |
    hoefde* | misschien | wellicht | mogelijk | waarschijnlijk | vermoedelijk | hopelijk | naar verluidt | bijna |
    !* snel mogelijk | !* veel mogelijk | morgen | overmorgen`,
  modalVerbs: "ga | gaat | gaan | dienen | dient | horen | hoort | toegestaan | verboden | nodig",
  commands: "alsjeblieft | alstublieft | a.u.b. | gelieve | ^laten we",
  openingVerbs: "*",
  alternatives: "of | ofwel | hetzij | noch",
  contrasts: "maar | doch",
  conditions: "als | indien | mits | tenzij | wanneer | zolang | zodra | !zelfs als | !ook als",
  reasons: "omdat | doordat | aangezien | daar | hoewel | alhoewel | ofschoon",
  times: "nadat | na | terwijl | toen | sinds | zodra | wanneer",
  givingVerbs: `
    geven | sturen | zenden | verkopen | lenen | schenken | overhandigen | tonen | vertellen | betalen | schrijven |
    leveren`,
  recipients: "aan",
  agents: "door",
};
