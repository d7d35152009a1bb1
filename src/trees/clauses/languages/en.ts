// The words that bear on a clause in English. The lists are model-written.
import type { ReadyWords } from "../lists.ts";

export const en: ReadyWords = {
  common: `
    the | of | and | to | is | was | be | have | do | not | it | that | you | he | she | they | with | for | this |
    or | will | a | I | in | never`,
  negations: `
    not | n't | cannot | never | no | nobody | no one | no-one | nothing | none | nowhere | neither | nor |
    !not only | !not just | !not merely | !n't only | !n't just | !in no time | !with no | !for no | !for nothing |
    !nothing but | !none other | !none the less | !no sooner | !no less | !no fewer | !no more than | !no later |
    !not to mention | !or not | !if not | !out of nowhere | !not long ago | !not long after | !not long before |
    !^no doubt | !^no wonder | !^no matter | !^not least`,
  modals: `
    'll | ought | had better | maybe | perhaps | possibly | probably | presumably | allegedly | supposedly |
    reportedly | hopefully | almost | nearly | tomorrow | !almost all | !almost every* | !almost always |
    !nearly all | !nearly every* | !nearly always`,
  modalVerbs: `
    can | could | may | might | must | shall | should | will | would | have | got | need | going | gon | gonna |
    about | able | unable | allowed | permitted | forbidden | supposed | obliged | required | likely | unlikely |
    possible | impossible`,
  commands: "^please | ^kindly | ^let 's | ^let us | ^let me | ^if only | you please | !^please with",
  openingVerbs: "*",
  alternatives: "or | nor | and/or",
  contrasts: "but | yet | rather | instead",
  conditions: `
    if | unless | provided | providing | as long as | so long as | in case | when | whenever | once | !even if |
    !as if`,
  reasons: `
    because | since | although | though | whereas | now that | given that | despite | !not because | !as though`,
  times: "after | while | whilst | when | once | as soon as",
  givingVerbs: `
    give | send | hand | sell | lend | offer | show | tell | pay | pass | write | deliver | donate | award | grant |
    mail | email | explain | promise | teach`,
  recipients: "to",
};
