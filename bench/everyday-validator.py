"""Prints how many sentences of the CoNLL-U on standard input have an error by UD's validator.

The arguments are the language's code and, if it is not 5, the level.
"""

import sys
import tempfile

from udtools.incident import Error
from udtools.validator import Validator

level = int(sys.argv[2]) if len(sys.argv) > 2 else 5
with tempfile.NamedTemporaryFile("wb", suffix=".conllu") as file:
    file.write(sys.stdin.buffer.read())
    file.flush()
    state = Validator(lang=sys.argv[1], level=level, output=None, max_store=10**9).validate_files([file.name])
print(len({incident.sentid for incident in state.error_tracker if isinstance(incident, Error)}))
