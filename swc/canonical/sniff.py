"""Telling workflows from the other JSON files of a folder."""

import json
import re

_SIGN = re.compile(r'["\u201c\u201e](initial|states)["\u201c\u201d]\s*:')


def is_workflow(text: str) -> bool:
    """Tell whether `text` is meant as a workflow, even if it is a broken one."""
    if len(set(_SIGN.findall(text))) < 2:
        return False
    try:
        value = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return True
    document = value.get("definition", value) if isinstance(value, dict) else None
    return isinstance(document, dict) and {"initial", "states"} <= document.keys()
