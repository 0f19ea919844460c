"""The English that the reader knows, in lower case. Verbs are in their base form and nouns are singular."""


def among(text: str) -> frozenset[str]:
    return frozenset(text.split())


def singular(noun: str) -> str:
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    if noun.endswith(("sses", "xes", "ches", "shes")):
        return noun[:-2]
    return noun if noun.endswith(("ss", "sis", "us")) else noun.removesuffix("s")


def is_plural(word: str) -> bool:
    return singular(word) != word and singular(word) in NOUNS


# Grammar.
DETERMINERS = among(
    "the a an this these those your its their our all any each every both one two some another"
)
PRONOUNS = among("it them this that these those everything anything whatever what each")
PREPOSITIONS = among("""
    in into to from for of on onto at by with without within under inside via using through against
    across about as per over between around near like than below above
""")
SUBORDINATORS = among("""
    that which who whose where when whenever while why how what whatever whether if unless until till
    because since once after before so you we they i
""")
PARTICLES = among("""
    up out down back off again first now next too also here there twice only immediately yourself
    together locally manually directly accordingly instead please right more
""")
MODALS = among("will would could might may can shall should must you'll we'll you'd we'd i'll they'll it'll")
FINITE = MODALS | among("""
    is are was were has have had does did isn't aren't wasn't weren't won't can't cannot doesn't happens
    follows happen comes belongs belong remain remains requires takes fails
""")
NEGATIONS = among("""
    no not never don't dont cannot can't won't mustn't shouldn't needn't neither nor nothing none avoid
    refrain forbidden prohibited disallowed banned
""")
FILLERS = among("""
    please now then first second third next finally lastly also just simply always only again afterwards
    afterward instead still actually immediately directly carefully quickly kindly so and but manually
    additionally thoroughly properly
""")
OTHER_LANGUAGES = among("""
    el los las del para por que una uno con sin nunca não nao uma os dos das sem nicht der und mit kein
    keine nie ist ein eine bitte le les des pas une et dans pour avec ne il di che della gli niet het
    een och inte ikke
""")

# Verbs.
EDITING = among("edit modify refactor implement reimplement rewrite patch fix repair restructure hotfix")
"""These mean a change to files unless their object says otherwise."""
CHANGING = among("""
    write add update create remove delete change rename replace correct move insert append extract
    inline adjust amend revise simplify tidy clean bump migrate convert port split merge reformat format
    rework make apply alter tweak extend introduce generate regenerate scaffold strip drop wrap resolve
    address comment uncomment annotate document overwrite increment optimize optimise reorganize swap
    put set sort eliminate improve upgrade pin revert undo increase
""")
"""These mean it only if their object is a part of the project."""
NOUNS_TOO = among("edit patch fix update change write refactor rewrite repair move merge format hotfix")
"""These also open statements: "Patch notes live in docs/"."""
SAVING = among("write save append store record put dump export output persist add log document")
RUNNING = among("run rerun re-run execute re-execute invoke launch kick trigger start restart")
USING = among("use call invoke try")
READING = among("read reread re-read open inspect examine grep search skim scan study explore")
FETCHING = among("fetch download visit browse open read retrieve pull check consult get load scrape")
SEARCHING = among("search look research browse google find check consult")
SPEAKING = among("""
    explain describe plan propose outline suggest recommend list say tell ask decide consider think
    discuss state sketch summarize summarise report note draft estimate choose pick select answer reply
    respond advise request instruct remind warn prepare design determine evaluate assess judge weigh
    mention include classify label rate brainstorm quote offer
""")
"""What follows one of these may be what is talked about, and no order."""
SUPPOSING = among("let have imagine suppose assume pretend watch wait expect help see")
LEAVING = among("send emit transition signal fire proceed advance hand escalate return")
PLAIN_VERBS = {
    "kick off": "run",
    **dict.fromkeys(("spin up", "fire up"), "start"),
    **dict.fromkeys(("get rid of", "rip out"), "remove"),
    **dict.fromkeys(("swap out", "flesh out", "wire up", "hook up"), "change"),
}
"""The one verb that each of these is read as."""
VERBS = EDITING.union(
    CHANGING, SAVING, RUNNING, USING, READING, FETCHING, SEARCHING, SPEAKING, SUPPOSING, LEAVING
) | among("""
    commit push stage tag rebase install deploy publish build rebuild compile recompile lint test verify
    confirm ensure review identify locate understand reproduce investigate analyze analyse diagnose
    trace debug compare keep go take follow finish complete continue stop work figure spawn delegate
    parse validate handle gather collect do be give show map narrow isolate cherry-pick stash type-check
    typecheck benchmark ignore leave clone stay produce present provide
""")

# Nouns.
FILES = among("""
    file folder directory module script readme changelog makefile dockerfile lockfile manifest codebase
    source code repo repository package
""")
CODE = FILES | among("""
    function method class test testcase bug implementation docstring import variable constant signature
    assertion fixture migration parser handler helper endpoint typo doc documentation config
    configuration interface struct enum component annotation hint parameter stub mock logic loop caller
    call-site site regex decorator wrapper route feature validation logging duplication declaration
    definition boilerplate snapshot spec conflict patch constructor template stylesheet schema guard
    statement api callback conditional exception flag body column call builder validator serializer
    controller middleware resolver reducer lexer tokenizer adapter algorithm loader router service
    client handling binding dependency
""")
"""Parts of a project that live in its files."""
FAULTS = among("error failure issue problem warning regression defect crash leak violation")
EDITS = among("change edit fix patch modification correction diff refactor refactoring hotfix")
TEXT = among("""
    plan proposal answer reply response summary report explanation analysis description list checklist
    note finding message review verdict assessment hypothesis theory idea thought question outline draft
    recommendation suggestion estimate rationale reasoning understanding approach strategy assumption
    model mind head attention focus scope goal priority criterion criteria query search prompt wording
    text prose paragraph sentence chat conversation pseudocode pseudo-code sketch example overview
    conclusion decision feedback opinion todo to-do context data event claim user ticket tracker mistake
    term boundary date deadline order requirement process step thinking ranking rating score guess table
    output request consideration memory map inventory picture citation terminology vocabulary title
    heading wish expectation gaze eye budget depth point timeline diagram agenda narrative story
    ambiguity misunderstanding confusion gap meaning severity numbering argument result chart graph matrix
    quote fence backtick tone length item bullet author reader advice reference scenario
    concern risk milestone candidate brief write-up writeup rubric
""")
"""What an agent can make or change in its own reply."""
TESTS = among("test suite spec testsuite unittest doctest")
LINTERS = among("linter lint typechecker type-checker checker typecheck type-check formatter")
RUNNABLE = TESTS.union(LINTERS) | among("""
    build script benchmark migration command program server app application compiler binary reproducer
    repro installer profiler generator container coverage
""")
WEB = among("web internet online google")
PROGRAMS = among("""
    git gh npm npx pnpm yarn bun deno node pytest tox nox ruff mypy pyright black pip uv poetry python
    python3 cargo rustc go gofmt make cmake mvn gradle dotnet docker kubectl helm terraform curl wget
    jest vitest eslint tsc prettier rspec rake bundle composer phpunit alembic psql sed rm mkdir bash sh
    swift flake8
""")
"""Names that mark quoted text as a command, even where no verb says so."""
NOUNS = CODE | FAULTS | EDITS | TEXT | RUNNABLE
