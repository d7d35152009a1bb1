// The words that bear on a clause in Portuguese. The lists are model-written.
import type { ReadyWords } from "../lists.ts";

export const pt: ReadyWords = {
  common: `
    o | a | os | as | um | uma | de | e | é | ser | estar | ter | não | que | em | por | com | para | se | eu | ele |
    ela | mas | nunca`,
  negations: `
    não | nunca | jamais | ninguém | nada | nenhum | nenhuma | nem | tampouco | !não só | !não apenas | !não somente |
    !não obstante | !nada menos | !ou não`,
  modals: `
    poder | posso | pode | podes | podemos | podem | pôde | podia* | poderia* | poderá* | deveria* | talvez |
    possivelmente | provavelmente | supostamente | alegadamente | se calhar | quase | *rá | *arão | *erão | *irão |
    *rás | *arei | *erei | *irei | *aremos | *eremos | *iremos | amanhã | !verão | !*trás | !queremos | !*parei |
    !declarei | !encarei | !*sperei | !alterei | !considerei | !*uperei | !acelerei | !*tirei | !virei | !*mirei |
    !*spirei | !quase tod* | !quase tudo | !quase sempre`,
  modalVerbs: `
    dever | devo | deve | deves | devem | ter | tenho | tens | tem | temos | têm | haver | vou | vais | vai | vamos |
    vão | ia | iam | precisar | preciso | permitido | proibido | possível | necessário`,
  commands: `
    por favor | faz favor | oxalá | tomara | ^lava | ^grava | ^cava | ^trava | ^envia | ^copia | ^inicia | ^reinicia |
    ^confia | ^guia | ^anuncia | ^avalia | ^cria | ^enfia | ^esvazia | ^desvia | ^elogia | ^negocia | ^gaste |
    ^afaste | ^arraste | ^teste | ^empreste | ^preste | ^insiste | ^assiste | ^abram | ^cubram | ^corram`,
  openingVerbs: `
    *a | *e | *am | *em | *ai | faz | diz | traz | dá | dê | lê | vê | vá | sê | vamos | !*ava | !*avam | !*ia |
    !*iam | !*aste | !*este | !*iste | !*ram | !era | !tinha | !tinham | !tem | !teve | !tive | !esteve | !estive |
    !houve | !disse | !trouxe | !soube | !pode | !podem | !deve | !devem | !querem | !parece | !parecem | !existe |
    !existem | !dizem | !sabe | !falta | !faltam | !chove | !neva | !nasce | !morre | !vive | !vivem | !mora |
    !moram | !pertence | !consiste | !precisa | !precisam`,
  alternatives: "ou | nem",
  contrasts: "mas | porém | senão",
  conditions: `
    se | caso | contanto | a menos que | a não ser | quando | assim que | logo que | !mesmo se | !como se`,
  reasons: "porque | pois | já que | visto que | dado que | uma vez que | embora | apesar | !não porque",
  times: "depois | após | enquanto | quando | assim que | logo que | desde que",
  givingVerbs: `
    dar | enviar | mandar | vender | emprestar | oferecer | entregar | mostrar | dizer | pagar | escrever | devolver |
    explicar | prometer`,
  recipients: "a | para",
  agents: "por",
};
