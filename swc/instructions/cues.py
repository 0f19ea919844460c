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
    r"can (?:paste|copy|apply)|for (?:the |a )?\w+ to (?:apply|run|copy)",
    r"for (?:review|approval|discussion)|in a comment",
    r"(?:to|for|with) the (?:user|author|reader|reviewer|human)(?! \w)",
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

_NOT = r"(?:do not|you \w+ not|don't|never|cannot|can't)"
_ELSEWHERE = r"(?:later|next (?:state|phase|stage)|after approval|someone else|another agent)"
NO_EDITS = _any_of(
    r"read-only|no (?:\w+ )?(?:edits|editing|changes) (?:[.,!]|yet|here|in this|are)",
    rf"{_NOT} (?:edit|modify|change|touch|write|implement|fix|apply|make) (?:or \w+ )?"
    r"(?:any |the )?(?:anything |files? |code |it |them |changes |edits )?"
    r"(?:[.!,;]|yet|here|now|in this|yourself)",
    r"(?:you are|you're|act as|acting as|as) (?:an?|the) (?:\S+ ){0,3}"
    r"(?:planner|planning|reviewer|architect|analyst|advis[eo]r|auditor|researcher|critic|consultant|mentor)",
    r"(?:plan|planning|review|research|analysis|design|advice) (?:only|mode|phase|state|stage)"
    r"(?! (?:is|has) )",
    rf"(?:edit\w*|implement\w*|changes|coding) (?:\w+ ){{0,5}}{_ELSEWHERE}",
    r"(?:edit|editing|write) (?:tools|access)|will (?:\w+ )?(?:apply|applied|implement|implemented)",
)
"""Shows that this state is for looking and advising, so that "add a test" is the job's aim or the advice."""

NO_RUNS = _any_of(
    rf"{_NOT} (?:actually )?(?:run|execute) (?:anything|any commands?|commands|code|it|them)",
    r"(?:have|is) no (?:shell|terminal)|nothing (?:is|gets|can be) (?:run|executed)",
)
TAKES_BACK = _any_of(
    r"^(?:but )?(?:for now|right now|for the moment|at this (?:point|stage)|not (?:yet|now|here))",
    r"(?:^but |^)(?:first|before that|before you do)(?: ,)? (?:though|however)|^but (?:first|before)",
    r"(?:this|that|these|those|it|which) (?:all )?(?:comes?|happens?|waits?|is done|is for|belongs?) "
    r"(?:later|after|in|to|once|the next)",
    r"(?:that|this) is the (?:\w+ )?(?:goal|aim|task|job|request|ticket|issue)",
    r"(?:here|in this \w+)(?: ,)? (?:you )?(?:only|just)|your (?:only )?(?:part|role|first \w+)",
    r"^(?:in |for |during )?this (?:state|phase|stage|step)",
    r"^before (?:any\w*|you (?!finish|send|go on|leave|move on))|^(?:start|begin) (?:by|with)",
)
"""Makes all that was said before it the aim of the whole job."""

AT_RUN_TIME = _any_of(
    r"lazily|eagerly|a?synchronously|periodically|automatically|atomically|nightly",
    r"(?:on|at|upon|during) (?:the )?(?:save|start-?up|shutdown|boot|exit|demand|run-?time|first \w+)",
    r"(?:on|at|for) (?:each|every) (?:request|call|push|commit|start|save|tick)",
    r"when(?:ever)? (?:the|an?) (?!fix|change|edit|work)\w+",
)
"""Tells what the code is to do: "Start the server lazily" asks for an edit, and runs nothing."""

OWN_WORDS = _any_of(
    r"(?:your|the) (?:\w+ )?(?:plan|draft|answer|reasoning|summary|proposal|analysis|design"
    r"|outline|reply|response"
    r"|findings|list|notes|estimate|description|message|text)s?",
    r"your (?:report|review|work)",
)
"""Names a text, which "fix it" or "correct any errors" may then be about."""

PROPOSING = words.among("plan propose suggest recommend outline sketch draft design advise brainstorm")
HERE = words.among(
    "state phase stage step root directory folder repo repository terminal shell order addition"
)
SCRIPTED = words.RUNNING | words.among("install build compile deploy publish commit push fetch download")
"""After "to", these start the steps of a script: "Change the job to install it and run the tests"."""
POINTS_ON = _any_of(
    r"(?:things|steps|following|follows|like this|like so|this way|below)(?: \.)?$",
    r"^(?:our|their) (?:\w+ ){0,2}(?:process|procedure|pipeline|routine)",
    r"examples?|typical\w*|usually|sample",
)
"""Makes a statement introduce the sentences after it."""
DASHES = words.among("- -- \u2013 \u2014")
STOPS = DASHES | words.among("; : . !")
MAPS = words.among("-> => \u2192 = |")
JOINTS = STOPS | MAPS | words.among(", and then but or so + & &&")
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
ANNOUNCING = words.among("""
    a all and are as complete do each every exactly first follow following follows for here in
    instructions is it job list must need now of order out carry perform phase please required should
    state step steps task tasks the then these things this through to what work you your changes make
    checklist before finishing important note critical reminder remember mandatory todo action actions
    process procedure implementation verification testing setup cleanup red green finally last final
""")
"""A heading, label or lead-in keeps what is under it an order only if it is made of these."""
