// The words that bear on a clause in Italian. The lists are model-written.
import type { ReadyWords } from "../lists.ts";

export const it: ReadyWords = {
  common: `
    il | lo | la | i | gli | le | un | una | di | e | è | essere | avere | ha | non | che | in | per | con | da | si |
    io | ma | mai`,
  negations: `
    non | mai | nessuno | nessun | nessuna | nessun' | niente | nulla | né | nemmeno | neanche | neppure | mica |
    !non solo | !non soltanto | !non solamente | !non appena | !finché non | !che mai | !se mai | !o no`,
  modals: `
    potere | posso | puoi | può | possiamo | potete | possono | dovere | devo | devi | deve | dobbiamo | dovete |
    devono | volere | voglio | vuoi | vuole | vogliono | bisogna | forse | magari | probabilmente | presumibilmente |
    quasi | *rà | *ranno | *rebbe | *rebbero | domani | !quasi tutt* | !quasi ogni | !quasi sempre`,
  modalVerbs: "occorrere | occorre | permesso | consentito | vietato | possibile | necessario",
  commands: `
    per favore | per piacere | per cortesia | ^se solo | ^lava | ^lavi | ^lavate | ^scava | ^ricava | ^leva | ^levi |
    ^levate | ^solleva | ^sollevi | ^sollevate | ^preleva | ^attiva | ^disattiva | ^coltiva | ^scriva | ^descriva |
    ^beva | ^bevi | ^ricevi | ^vesti | ^acquisti | ^sposti | ^resti | ^insisti | ^invii`,
  openingVerbs: `
    *a | *i | *ate | *ete | *ite | *ino | fa' | da' | di' | sta' | va' | dam | dim | fam | andiamo | !*ava | !*eva |
    !*iva | !*avi | !*evi | !*avate | !*evate | !*sti | !*ii | !*rai | !era | !eri | !ha | !hai | !avete | !sei |
    !siete | !stai | !sa | !sai | !fui | !puoi | !devi | !vuoi | !sembra | !manca | !basta | !bisogna | !nevica |
    !abita | !significa`,
  alternatives: "o | od | oppure | né",
  contrasts: "ma | bensì | però",
  conditions: "se | qualora | purché | a meno che | a patto | nel caso | quando | appena | !anche se | !come se",
  reasons: `
    perché | poiché | siccome | dato che | visto che | giacché | sebbene | benché | nonostante | anche se |
    !non perché`,
  times: "dopo | mentre | quando | appena",
  givingVerbs: `
    dare | mandare | inviare | spedire | vendere | prestare | regalare | offrire | consegnare | mostrare | dire |
    pagare | scrivere | restituire | spiegare | promettere`,
  recipients: "a | ad",
  agents: "da",
};
