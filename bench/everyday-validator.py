"""Prints how many sentences of the CoNLL-U on standard input have an error by UD's validator, at level 5."""

import sys
import tempfile

from udtools.incident import Error
from udtools.validator import Validator

with tempfile.NamedTemporaryFile("wb", suffix=".conllu") as file:
    file.write(sys.stdin.buffer.read())
    file.flush()
    state = Validator(lang=sys.argv[1], level=5, output=None, max_store=10**9).validate_files([file.name])
print(len({incident.sentid for incident in state.error_tracker if isinstance(incident, Error)}))
