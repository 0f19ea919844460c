"""`swc schema`."""

import sys

from swc.canonical.emit import json_text
from swc.canonical.schema import json_schema


def schema() -> None:
    """Print the JSON Schema (draft 2020-12) of a workflow, with swc's extensions."""
    sys.stdout.write(json_text(json_schema()))
