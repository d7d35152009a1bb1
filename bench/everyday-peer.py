"""A spaCy pipeline as a side of bench/everyday.ts. It reads words and texts as JSON, and answers in JSON."""

import json
import sys

import spacy
from spacy.tokens import Doc

nlp = spacy.load(sys.argv[1], exclude=["ner"])
request = json.load(sys.stdin)


def spans_by_sentence(document):
    """Offsets count UTF-16 units, as JavaScript's do."""
    units = [0]
    for character in document.text:
        units.append(units[-1] + 1 + (ord(character) > 0xFFFF))
    return [[[units[word.idx], units[word.idx + len(word)]] for word in sentence] for sentence in document.sents]


given = nlp.pipe(Doc(nlp.vocab, words) for words in request["words"])
lemmas = [[word.lemma_ for word in document] for document in given]
json.dump({"lemmas": lemmas, "paragraphs": [spans_by_sentence(own) for own in nlp.pipe(request["texts"])]}, sys.stdout)
