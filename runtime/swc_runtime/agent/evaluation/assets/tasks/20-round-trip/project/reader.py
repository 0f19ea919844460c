def load(line):
    """Split at commas. A backslash makes the next character plain text."""
    fields, is_escaped = [""], False
    for character in line:
        if character == "\\":
            is_escaped = True
        elif character == "," and not is_escaped:
            fields.append("")
        else:
            fields[-1] += character
            is_escaped = False
    return fields
