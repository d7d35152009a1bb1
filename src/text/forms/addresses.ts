const MAIL = /[^\s@]@[^\s@]|^mailto:/i;
const WEB = /:\/\/|^https?:\/|^www\.|[\p{L}\d]{2}\.[a-z]{2,}(?:[/:?\p{Lo}]|$)/iu;
const PHONE = /(?:\d[-.() /]{0,2}){7}|\d-\d{4}|\d{3}-\d{3}/;

/** Whether a word is or holds a mail address, a URL or a phone number. File names and dates may pass for one. */
export const isAddress = (word: string): boolean =>
  /[@.:\d]/.test(word) && (MAIL.test(word) || WEB.test(word) || PHONE.test(word));

/** Most sites write a handle as @name, and Reddit as u/name or /user/name. The @ of "@5pm" may pass for one. */
const HANDLE = /[@＠﹫][\p{L}\p{N}_]|(?<![\p{L}\p{N}])(?:u|\/user)\/[\w-]{3}/iu;

/** Whether a word may be a way to reach a person: an address, or a handle on social media. */
export const isContact = (word: string): boolean => HANDLE.test(word) || isAddress(word);
