"""The small languages that commands carry as arguments: sed, awk, jq and inline programs."""

import re

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.environment import show
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.table.services import PERSON_COMMANDS
from swc_runtime.engine.programs.usage import UNKNOWN, Usage

MAX_SCRIPT = 10_000

_BRACKETS = r"\[\^?\]?(?:\[:\w+:\]|[^\]\n])*+\]"
_SED_ADDRESS = (
    rf"(?:[\s;{{}}!,$~+\d\0]|/(?:\\.|{_BRACKETS}|[^/\\])*+/[IM]*|\\(.)(?:\\.|(?!\1).)*+\1[IM]*|#[^\n]*)*+"
)
_SED_COMMAND = (
    rf"[sy](?P<mark>[^\\\n])(?:\\.|(?!(?P=mark))(?:{_BRACKETS}|.))*+(?P=mark)"
    r"(?:\\.|(?!(?P=mark)).)*+(?P=mark)[gpiImM\d]*"
    r"|(?P<verb>[wWrRe])[ \t]*(?P<file>[^\n]*)"
    r"|[aic](?:\\.|[^\n])*+|[:btT][ \t]*[^;\s]*|[=dDgGhHlnNpPqQxzF]|\Z"
)
_AWK_TOKEN = (
    r'"(?:\\.|[^"\\])*+"|#[^\n]*'
    rf"|(?:^|(?<=[~(,{{}};!&|=\n]))\s*/(?:\\.|{_BRACKETS}|[^/\\\n])*+/|\|\||>=|\w+|\S|\n"
)


def script_and_files(arguments: Arguments) -> tuple[str, list[str]]:
    """Part a program's script or pattern from the files that it is applied to."""
    if arguments.has("script", "scriptfile"):
        return "\n".join(arguments.values("script")), arguments.operands
    return "".join(arguments.operands[:1]), arguments.operands[1:]


def _take_script(usage: Usage, arguments: Arguments) -> str:
    """Note the files that a filter reads or edits, and return its script."""
    script, files = script_and_files(arguments)
    if len(script) > MAX_SCRIPT:
        usage.opaque, script = f"its script is longer than {MAX_SCRIPT:,} characters", ""
    # Brackets that are never closed make a script take time by the square of its length.
    usage.setting.charge(len(script) // 4 + len(script) ** 2 // 1000)
    usage.paths += [("read", file) for file in files if file and not re.match(r"\w+=", file)]
    for option in arguments.options:
        if option.role == "in-place":
            usage.raise_to("rewrites", *option.spellings)
            usage.paths += [("edit", file) for file in files if file]
    return script


def _program_text(usage: Usage, arguments: Arguments) -> str:
    script = _take_script(usage, arguments)
    for option in arguments.options:
        if option.role == "scriptfile":
            usage.raise_to("other", *option.spellings)
    if UNKNOWN in script and usage.setting.wild:
        usage.object("part of its script is not known until it runs")
    return script


def sed(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if arguments.has("in-place") and arguments.operands[:1] == [""]:
        del arguments.operands[0]  # The BSD form, `sed -i '' ...`.
    script, position = _program_text(usage, arguments), 0
    pattern = re.compile(f"{_SED_ADDRESS}(?:{_SED_COMMAND})", re.DOTALL)
    while position < len(script):
        found = pattern.match(script, position)
        if not found:
            usage.object("its sed script cannot be read")
            break
        position = found.end()
        if found["verb"] == "e":
            usage.opaque = "its sed script runs commands"
        elif found["verb"] in ("r", "R"):
            usage.paths.append(("read", found["file"]))
        elif found["verb"]:
            usage.output(found["file"], script)
    return ()


def awk(usage: Usage, arguments: Arguments, words: Words) -> Words:
    script = _program_text(usage, arguments)
    tokens = [token.strip(" \t") for token in re.findall(_AWK_TOKEN, script.replace("\\\n", ""), re.DOTALL)]
    printing, depth, gets_lines = False, 0, "getline" in tokens
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        depth += (token in "([") - (token in ")]")
        literal = after[1:-1] if after.startswith('"') else UNKNOWN
        if token in ("print", "printf"):
            printing, depth = True, 0
        elif token in (";", "}") or (token == "\n" and before not in (",", "&", "||")):
            printing = False
        elif token in ("system", "|", "@"):
            usage.raise_to("rewrites", script)
            inline_code(usage, script)
        elif token == ">" and after != ">" and printing and depth == 0:
            usage.output(literal, script)
        elif token == "<" and gets_lines and literal != UNKNOWN:
            usage.paths.append(("read", literal))
    if "ENVIRON" in tokens:
        _show_named(usage, script, r'ENVIRON(?:\["(\w+)"\])?')
    return ()


def jq(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if words[0] == "yq" and arguments.operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]):
        del arguments.operands[0]
    query(usage, _take_script(usage, arguments))
    return ()


def query(usage: Usage, text: str) -> None:
    """Note the environment variables that a jq query shows."""
    if "env" in text.lower():
        code = text if len(text) > MAX_SCRIPT else re.sub(r'"(?:\\[^(]|[^"\\])*+"', '""', text)
        _show_named(usage, code, r"(?:\$ENV|(?<![\w.$])(?:str)?env(?:subst)?)\b(?!\s*:)(?:[.(](\w+))?")


def inline_code(usage: Usage, code: str) -> None:
    """Note what a program given as text plainly does with the environment, and with swc."""
    _show_named(
        usage,
        code,
        r"(?:\benviron\b|\bgetenv\b|\b(?:process|Deno|Bun)\.env\b|\bENV\b|\$_ENV\b)"
        r"(?:(?:\.get|\.fetch)?[\[({]\s*(?:['\"]|(?<=\{))(\w+)['\"}]|\.([A-Z_][A-Z\d_]*)\b)?",
    )
    person_mentioned(usage, code)


def person_mentioned(usage: Usage, text: str) -> None:
    """Note one of swc's commands for a person inside text that some program may run."""
    names = PERSON_COMMANDS.replace(", ", "|") + r"|runs['\",\s]+(?:import|attach)"
    command = rf"\bswc(?:/__main__\.py)?['\",\s]+(?:{names})\b"
    library = r"\b(?:import|from)\s+(?:swc_runtime\.runs|swc\.(?:running|cli|hook|__main__))\b"
    if "swc" in text and re.search(f"{command}|{library}", text):
        usage.raise_to("person")


def _show_named(usage: Usage, code: str, pattern: str) -> None:
    if "env" not in code.lower():
        return
    usage.setting.charge(len(code) // 20)
    for found in re.finditer(pattern, code):
        show(usage, next(filter(None, found.groups()), "*"))
