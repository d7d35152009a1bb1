"""spaCy's small English pipeline, without NER, as a side of bench/text.ts. Each line in is a text in JSON."""

import json
import resource
import sys
import time

import spacy

nlp = spacy.load("en_core_web_sm", exclude=["ner"])
for line in sys.stdin:
    paragraphs = json.loads(line).split("\n\n")
    began = time.perf_counter()
    for _document in nlp.pipe(paragraphs, batch_size=int(sys.argv[1])):
        pass
    seconds = time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"seconds": seconds, "megabytes": megabytes}), flush=True)
