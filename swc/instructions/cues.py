"""Phrases that tell whether a clause is an order for now. They match lower-case words joined by spaces."""

import re

from swc.instructions import words

_STAGE = r"(?:state|phase|stage|step|session|turn|round|run)s?"
_APPROVAL = (
    r"approv\w+|sign-off|signs? off|signed off|permission|go-ahead|told|asked|agrees?|accepted|confirms"
    r"|allowed|unlocked|granted|available|transition\w*"
)


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})(?!\w)")


NOT_NOW = _any_of(
    r"(?<!for )later|eventually|ultimately|overall|someday|tomorrow|not (?:yet|now|here)",
    r"(?:next|following|subsequent|future|another|other|previous|earlier) (?:\w+ )?(?:state|phase|stage)s?",
    rf"(?:in|during|at|for) (?:the|a) (?:next|following|subsequent|future|separate) {_STAGE}",
    r"(?:in|during|reach|enter) (?:the )?(?!this|current|same|the )\w+ (?:state|phase|stage)",
    rf"(?:after|leave|leaving|left) this {_STAGE}",
    rf"(?:once|after|when|until|upon|on|with|pending) (?:\S+ ){{0,5}}(?:{_APPROVAL})",
    r"optional(?:ly)?|hypothetical\w*|mental(?:ly)?|on paper|in (?:theory|principle|prose|words|pseudocode)",
    r"(?:in|into|as|to) (?:your|the|a) (?:\w+ )?(?:reply|response|answer|message|chat|head|mind)(?! \w+er)"
    r"(?<!error message)",
    r"as (?:an? )?(?:\w+ )?(?:text|prose|pseudocode|list|points|bullets|outline|suggestions?|snippets?)",
    r"in (?:\w+ )?(?:english|sentences?|paragraphs?|bullets)|code block|by hand",
    r"without (?:actually )?(?:editing|applying|saving)",
    r"without (?:writing|touching|modifying|changing) (?:any )?files?",
)
"""Puts a whole sentence in another state, or in the agent's reply."""

OBLIGATION = _any_of(
    r"(?:you|the agent) (?:\w+ly |now |also |then |still )?"
    r"(?:must|should|shall|needs? to|have to|are (?:required |expected )?to)",
    r"(?:your|the) (?:only |first |next )?(?:job|task) (?:here |now |in this \w+ )?is to",
    r"(?:make|be) sure (?:to|you|that you)|ensure (?:that )?you|remember to|(?:don't|do not|never) forget to",
    r"i (?:need|want) you to|(?:it's |it is )?time to|go ahead|let's|(?:try|attempt|proceed) to",
)
"""Stands before an order and leaves it one."""

NO_EDITS = _any_of(
    r"read-only (?:state|phase|stage|step)|(?:this \w+ is|this is|stay|you are) read-only",
    r"no (?:edits|editing) (?:[.,!]|yet|here)",
    r"(?:do not|you \w+ not|don't|never) (?:edit|modify|change|touch|write|implement|fix) "
    r"(?:any |the )?(?:anything |files? |code |it )?(?:[.!]|yet|here|now|in this)",
)
FOR_NOW = _any_of(r"(?:but )?(?:for now|right now|for the moment|at this (?:point|stage))")
STOPS = words.among("; : - -- \u2013 \u2014 . !")
JOINTS = STOPS | words.among(", and then but or so + & && -> => \u2192 = |")
CONDITION = re.compile(
    r"""\b(?:if|unless|whenever|otherwise|either|e\.g|in\ case|for\ (?:example|instance)|^else|^should
    | (?:as|when|where)\ (?:needed|necessary|required|appropriate|possible))\b
    | ^(?:on|upon|when)\b.{0,60}\b(?:fail|error|red\b)""",
    re.VERBOSE,
)
WITHIN_STATE = re.compile(
    r"\w+ (?!.*\b(?:state|phase|stage|mode|reach|enter|leav|left|sen[dt]|mov|get to|arriv|allow|able|access))"
    r"(?:you|done|finished|ready|that$|each|every|\w+ing|.* (?:clear|known|found|located|understood)$)"
)
"""A time that comes while the agent is still here: "once you know the cause", "after each edit"."""
VETO = re.compile(r"no|never|none|off|(?:not )?(?:allowed|permitted|forbidden|denied|disabled|blocked)|false")
LEADS_ON = re.compile(r"the .* (?:broken|wrong|red|failing|fails|stale)|keep (?:it|the \w+) \w+")
"""What can stand before a colon and an order: "The build is broken: fix it"."""
OPENERS = words.PREPOSITIONS | words.among("once after before when while based starting given")
NOT_FOR_NOW_OR_YOU = words.NEGATIONS.union(words.SPEAKING - {"note", "state", "plan"}) | words.among("""
    if unless when whenever otherwise will would may can could might example examples e.g option options
    alternatives choices done completed already previously history background context scope out don'ts
    donts disabled blocked unavailable human humans user users reviewer reviewers maintainer maintainers
    operator ci they future next upcoming afterwards after follow-up follow-ups roadmap goal objective
    title subject says said reads wrote template format sample bad wrong anti-patterns mistakes pitfalls
    proposed suggested possible failure failed success issue ticket request original resist skip defer
    postpone off-limits restrictions plan workflow reproduce repro reproduction usage criteria findings
    recommendations suggestions summary ideas questions changelog quickstart output input
""")
ANNOUNCING = words.among("""
    a all and are as complete do each every exactly first follow following follows for here in
    instructions is it job list must need now of order out carry perform phase please required should
    state step steps task tasks the then these things this through to what work you your changes make
    checklist before finishing
""")
"""A lead-in of more than two words keeps what is under it an order only if it is made of these."""
