// The words that bear on a clause in French. The lists are model-written.
import type { ReadyWords } from "../lists.ts";

export const fr: ReadyWords = {
  common: `
    le | la | les | l' | un | une | de | et | est | être | avoir | ne | n' | pas | je | il | elle | nous | vous |
    que | qui | dans | pour | à | ce`,
  negations: `
    ne | n' | pas | jamais | aucun | aucune | nul | nulle | nullement | rien | guère | ni | personne ne |
    personne n' | !non seulement | !pas seulement | !ne * pas seulement | !n' * pas seulement | !ne * que |
    !ne * qu' | !n' * que | !n' * qu' | !n' a * que | !n' a * qu' | !n' ont * que | !n' ont * qu' | !n' importe |
    !à jamais | !si jamais | !pas mal | !un pas | !le pas | !les pas | !des pas`,
  modals: `
    pouvoir | peut | peux | peuvent | falloir | faut | peut-être | probablement | sans doute | apparemment |
    prétendument | presque | demain | !presque tou*`,
  modalVerbs: `
    devoir | dois | doit | doivent | vais | vas | va | allons | allez | vont | allait | allaient | faillir | censé |
    permis | interdit | autorisé | obligé | possible`,
  commands: "veuillez | ^prière de | ^pourvu que | ^si seulement",
  questions: "^est -ce | ^est-ce | ^qu' est -ce",
  openingVerbs: "* | !voici | !voilà",
  alternatives: "ou | soit | ni",
  contrasts: "mais",
  conditions: `
    si | s' | à condition | à moins | au cas | pourvu que | quand | lorsque | lorsqu' | dès que | dès qu' | tant que |
    tant qu' | !même si | !même s' | !comme si | !comme s'`,
  reasons: `
    parce | puisque | puisqu' | bien que | bien qu' | quoique | quoiqu' | étant donné | vu que | vu qu' | !non parce`,
  times: `
    après | pendant | tandis | alors que | alors qu' | quand | lorsque | lorsqu' | depuis | dès que | dès qu'`,
  givingVerbs: `
    donner | envoyer | vendre | prêter | offrir | remettre | montrer | dire | payer | écrire | livrer | rendre |
    expliquer | promettre`,
  recipients: "à",
  agents: "par",
};
