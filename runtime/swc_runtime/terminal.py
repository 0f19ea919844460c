"""Other people's text, made safe to print on a terminal."""

UNSAFE = (
    *range(0x09),
    *range(0x0B, 0x20),
    *range(0x7F, 0xA0),
    # Line and paragraph separators, and the marks that reorder what is shown.
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
)
_ESCAPES = {code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" for code in UNSAFE}


def printable(text: str) -> str:
    """Write control characters and lone surrogates as escapes. Tabs and line breaks stay."""
    return text.replace("\r\n", "\n").translate(_ESCAPES).encode(errors="backslashreplace").decode()


def one_line(text: str) -> str:
    """Do as `printable` does, and escape line breaks too, so that the text cannot pose as further lines."""
    return printable(text).replace("\n", "\\n")
