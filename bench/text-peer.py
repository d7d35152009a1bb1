"""spaCy's small English pipeline, without NER, as a side of bench/text.ts: FILE BATCH_SIZE PROCESSES. It writes nothing."""

import sys

import spacy

nlp = spacy.load("en_core_web_sm", exclude=["ner"])
with open(sys.argv[1], encoding="utf8") as file:
    paragraphs = file.read().split("\n\n")
for _document in nlp.pipe(paragraphs, batch_size=int(sys.argv[2]), n_process=int(sys.argv[3])):
    pass
