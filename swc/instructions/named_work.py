"""Finds the commands and tools that an imperative says to work with."""

import re
from itertools import takewhile

from swc.instructions import words
from swc.instructions.clauses import Clause
from swc.instructions.sentences import Token
from swc.instructions.things import ENDS_OBJECT, Work
from swc_runtime.engine.tools import BUILT_IN, KNOWN_NAMES

_RUNS = words.RUNNING - {"start", "restart", "trigger"}
_TALKS = words.SPEAKING | words.SUPPOSING
_DONE_WITH_A_COMMAND = words.RUNNING | words.among("""
    verify confirm check test validate reproduce format reformat lint typecheck type-check build rebuild
    compile install deploy publish commit push generate regenerate finish list
""")
"""After any other verb, as in "Replace `npm ci` with `npm install`", a command is only talked about."""
_ENDS = words.SUBORDINATORS | words.NEGATIONS | words.among("without instead like as than")
_ANNOUNCES = words.among("the following this these command commands")


def named(clause: Clause) -> list[Work]:
    if clause.verb in _TALKS:
        return []
    found: list[Work] = []
    tokens = list(takewhile(lambda token: token.word not in _ENDS, clause.rest))
    expects = clause.verb in _RUNS or clause.verb in words.USING
    by_means = False
    for index, token in enumerate(tokens):
        if token.word in ("with", "using", "via"):
            # "Calls made with `curl`" describes the calls.
            by_means = True
            expects = index == 0 or not tokens[index - 1].word.endswith(("ed", "run", "built", "made"))
        elif expects and (tool := _tool(tokens, index)):
            found.append(("tool", tool))
        elif (expects or token.kind == "aside") and (
            command := _command(clause.verb, tokens, index, by_means)
        ):
            found.append(("command", command))
            if token.kind == "word":
                break
        elif token.word not in _ANNOUNCES:
            expects = False
    return found


def _tool(tokens: list[Token], index: int) -> str:
    name, following = tokens[index].text, _word_at(tokens, index + 1)
    if name in ("shell", "terminal") and following in ("to", "tool"):
        return "Bash"
    if re.fullmatch(r"mcp__\w[\w-]*", name):
        return name
    if following == "tool":
        return next((each for each in KNOWN_NAMES if each.lower() == name.lower()), "")
    # Scripts are also written "with Bash".
    is_language = name == "Bash" and _word_at(tokens, index - 1) in ("with", "using") and following != "to"
    stands_alone = (not following or following in ENDS_OBJECT) and not is_language
    return name if stands_alone and name in (*BUILT_IN, "MultiEdit", "NotebookEdit") else ""


def _command(verb: str, tokens: list[Token], index: int, by_means: bool) -> str:
    token = tokens[index]
    line, end = _unquoted(tokens, index) if token.kind == "word" else (_quoted(token), index + 1)
    program = line.partition(" ")[0]
    is_known = program in words.PROGRAMS or program.startswith("./")
    if by_means or token.kind == "aside":
        return line if is_known and verb in _DONE_WITH_A_COMMAND else ""
    if verb not in _RUNS:
        # "Use pytest fixtures" and "Use `uv` for installs" are about what to write.
        purpose = _word_at(tokens, end + 1) if _word_at(tokens, end) == "to" else ""
        is_whole = token.kind != "word" and line != program
        has_purpose = purpose and (is_whole or (line == program and purpose in _DONE_WITH_A_COMMAND))
        return line if is_known and has_purpose else ""
    # A lone word might be a test, a target or a script, which some allowed command runs.
    is_line = token.kind == "code" and " " in line and re.fullmatch(r"[a-z][\w-]*", program)
    return line if is_known or is_line else ""


def _unquoted(tokens: list[Token], index: int) -> tuple[str, int]:
    """Return the command that starts here in running text, and where it ends. "The npm tests" is none."""
    if tokens[index].text not in words.PROGRAMS or _word_at(tokens, index - 1) == "the":
        return "", index
    line = list(takewhile(lambda each: each.kind == "word" and each.word not in ENDS_OBJECT, tokens[index:]))
    is_noun = line[-1].word == "suite" or (len(line) > 1 and words.is_plural(line[-1].word))
    return "" if is_noun else " ".join(each.text for each in line), index + len(line)


def _quoted(token: Token) -> str:
    if token.kind != "aside":
        return token.text.removeprefix("$ ")
    return token.text[2:-2] if re.fullmatch(r"\(`[^`]+`\)", token.text) else ""


def _word_at(tokens: list[Token], index: int) -> str:
    return tokens[index].word if 0 <= index < len(tokens) else ""
