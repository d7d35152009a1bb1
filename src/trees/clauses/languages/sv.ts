// The words that bear on a clause in Swedish. The lists are model-written.
import type { ReadyWords } from "../lists.ts";

export const sv: ReadyWords = {
  common: `
    och | att | är | vara | ha | har | inte | aldrig | en | ett | som | på | av | för | till | jag | hon | han | det |
    den | eller | med`,
  negations: `
    inte | ej | icke | aldrig | ingen | inget | inga | ingenting | ingenstans | ingalunda | varken | !inte bara |
    !inte endast | !inte enbart | !inte minst | !eller inte`,
  modals: `
    kunna | kan | kunde | kunnat | måste | skola | ska | skall | skulle | böra | bör | borde | vilja | vill | ville |
    torde | vore | kanske | möjligen | troligen | förmodligen | antagligen | sannolikt | eventuellt |
    förhoppningsvis | nästan | imorgon | i morgon`,
  modalVerbs: `
    få | får | fick | kommer | behöva | behöver | tänker | lär | tvungen | tvungna | tillåtet | förbjudet | möjligt`,
  commands: "^snälla | ^var snäll | ^var god | ^vänligen | ^låt oss",
  openingVerbs: "*",
  alternatives: "eller",
  contrasts: "utan | men",
  conditions: "om | ifall | såvida | förutsatt | när | så länge | !även om | !som om | !om att",
  reasons: "eftersom | därför att | då | fastän | trots att | emedan",
  times: "efter | sedan | medan | när | samtidigt som | så snart | genom att",
  givingVerbs: "ge | skicka | sända | sälja | låna | skänka | överlämna | betala | skriva | leverera",
  recipients: "till | åt",
  agents: "av",
};
