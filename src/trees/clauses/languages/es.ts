// The words that bear on a clause in Spanish. The lists are model-written.
import type { ReadyWords } from "../lists.ts";

export const es: ReadyWords = {
  common: `
    el | la | los | las | un | una | de | y | es | ser | estar | haber | no | que | en | por | con | para | se | su |
    lo | yo | pero | nunca`,
  negations: `
    no | nunca | jamás | nadie | nada | ningún | ninguno | ninguna | ni | tampoco | !no solo | !no sólo |
    !no solamente | !no obstante | !nada más | !nada menos | !o no`,
  modals: `
    poder | puedo | puede | puedes | podemos | pueden | pudo | podía* | podría* | podrá* | debería* | quizá | quizás |
    tal vez | acaso | a lo mejor | posiblemente | probablemente | supuestamente | presuntamente | casi | *rá | *rán |
    *rás | *aremos | *eremos | *iremos | *dremos | *aría | *arían | *dría | *drían | mañana |
    !María | !atrás | !detrás | !queremos | !casi tod* | !casi siempre`,
  modalVerbs: `
    deber | debo | debe | debes | deben | tener | tengo | tienes | tiene | tienen | hay | había | voy | vas | va |
    vamos | vais | van | iba | iban | necesitar | permitido | prohibido | posible | necesario`,
  commands: `
    por favor | ojalá | ^envía | ^guía | ^confía | ^fía | ^enfría | ^vacía | ^amplía | ^desvía | ^cría | ^graba |
    ^alaba | ^insiste | ^resiste | ^asiste | ^gaste`,
  openingVerbs: `
    *a | *e | *an | *en | *ad | *ed | *id | haz | pon | di | sal | sé | vamos | !*aba | !*aban | !*ía | !*ían |
    !*aste | !*iste | !*ron | !era | !eran | !iba | !iban | !fue | !he | !ha | !han | !tiene | !tienen | !tuve |
    !estuve | !hice | !dije | !puse | !vine | !traje | !pude | !quise | !supe | !puede | !pueden | !debe | !deben |
    !quiere | !quieren | !parece | !parecen | !existe | !existen | !hace | !hacen | !dice | !dicen | !viene |
    !vienen | !va | !van | !sale | !pone | !sabe | !saben | !falta | !faltan | !llueve | !nieva | !nace | !muere |
    !vive | !viven | !pertenece | !posee | !contiene | !consiste | !necesita | !necesitan`,
  alternatives: "o | u | ni",
  contrasts: "sino | pero",
  conditions: "si | a menos que | siempre que | con tal | en caso | cuando | en cuanto | !incluso si | !como si",
  reasons: "porque | ya que | puesto que | dado que | aunque | a pesar | debido a | pues | !no porque",
  times: "después | tras | luego de | mientras | cuando | desde que | en cuanto | al",
  givingVerbs: `
    dar | enviar | mandar | vender | prestar | regalar | ofrecer | entregar | mostrar | decir | pagar | escribir |
    devolver | explicar | prometer`,
  recipients: "a",
  agents: "por",
};
