/** A sentence for each ready model, with its root and that word's subject. */
export const SAMPLES = {
  en: ["The old captain sold his boat in the spring.", "sold", "captain"],
  de: ["Der alte Kapitän verkaufte sein Boot im Frühling.", "verkaufte", "Kapitän"],
  es: ["El viejo capitán vendió su barco en la primavera.", "vendió", "capitán"],
  fr: ["Le vieux capitaine a vendu son bateau au printemps.", "vendu", "capitaine"],
  it: ["Il vecchio capitano ha venduto la sua barca in primavera.", "venduto", "capitano"],
  nl: ["De oude kapitein verkocht zijn boot in het voorjaar.", "verkocht", "kapitein"],
  pt: ["O velho capitão vendeu o seu barco na primavera.", "vendeu", "capitão"],
  ru: ["Старый капитан продал свою лодку прошлой весной.", "продал", "капитан"],
  sv: ["Den gamle kaptenen sålde sin båt på våren.", "sålde", "kaptenen"],
  ja: ["船長は春に自分の船を売った。", "売っ", "船長"],
  ko: ["선장은 봄에 자신의 배를 팔았다.", "팔았다", "선장은"],
  zh: ["政府在春天出售了这些土地。", "出售", "政府"],
};
export const [[ENGLISH], [GERMAN], [FRENCH]] = [SAMPLES.en, SAMPLES.de, SAMPLES.fr];
export const POLISH = "Stary kapitan sprzedał swoją łódź wiosną, ponieważ nie miał już siły pływać.";
export const HUNGARIAN = "Az öreg kapitány tavasszal eladta a hajóját, mert már nem volt ereje.";
