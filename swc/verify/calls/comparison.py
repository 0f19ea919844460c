"""Two states side by side: the calls that one permits more freely, and the interrupts that edits fire."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, product

from swc.verify.calls.globs import find_name, fresh_letter
from swc.verify.calls.judging import ALLOW, ASK, DENY, decision_on, freedom, rules_of
from swc.verify.calls.paths import SCRATCH, SITE, Either, are_apart, find_path
from swc.verify.calls.subjects import confirmed, firing
from swc.verify.calls.ways import Way, changing_ways, listing_ways, reading_ways, sets
from swc_runtime.engine.automaton import Interrupt, Limits, Rule, State
from swc_runtime.engine.effects import Effects, Variable, Words
from swc_runtime.engine.permissions import Permissions
from swc_runtime.engine.tools import BUILT_IN, acts_like, canonical
from swc_runtime.engine.wording import rule_text

_PAST_THE_TABLE = ("sed -i s/a/b/ /tmp/a", "rm -r /tmp/a", "git push --force", "python -c pass", "PATH=. ls")
"""Commands whose flags or assignments put them in a row that their program is not in."""


def newly_allowed(old: State, new: State) -> str | None:
    """Return a call that `new` permits more freely than `old`, limits aside: deny, then ask, then allow."""
    return _newly_allowed(*(rules_of(state._replace(limits=Limits())) for state in (old, new)))


def interrupt_pairs(
    old: State, old_interrupts: Sequence[Interrupt], new: State, new_interrupts: Sequence[Interrupt]
) -> dict[tuple[str | None, str | None], str]:
    """For the edits that both permit, give each pair of interrupts that one can fire, with such an edit."""
    return dict(_interrupt_pairs(rules_of(old), tuple(old_interrupts), rules_of(new), tuple(new_interrupts)))


@lru_cache(maxsize=4096)
def _newly_allowed(old: Permissions, new: Permissions) -> str | None:
    if old is new:
        return None
    return next(
        chain.from_iterable(
            search(old, new) for search in (_files, _tools, _commands, _variables, _shell_files)
        ),
        None,
    )


@lru_cache(maxsize=4096)
def _interrupt_pairs(
    old: Permissions, before: tuple[Interrupt, ...], new: Permissions, after: tuple[Interrupt, ...]
) -> dict[tuple[str | None, str | None], str]:
    found: dict[tuple[str | None, str | None], str] = {}
    pairs = _overlapping(before, after)
    for way in dict.fromkeys((*changing_ways(new, old), *changing_ways(old, new))) if pairs else ():
        if DENY in (way.freedom(old), way.freedom(new)):
            continue
        accesses = (way.access(old, False), way.access(new, False))
        granted = tuple(sets(access.granted) for access in accesses)
        denied = tuple(each for access in accesses for each in sets(access.denied))
        for pair, (within, without) in pairs.items():
            if pair in found:
                continue
            path = find_path((*within, *granted), (*without, *denied), to_change=True)
            if path is not None:
                decisions = (
                    decision_on(old, way.effects(path), before),
                    decision_on(new, way.effects(path), after),
                )
                is_so = all(
                    d.verdict != "deny" and d.fires == name for d, name in zip(decisions, pair, strict=True)
                )
                found[pair] = confirmed(is_so, way.text(path))
    return found


@lru_cache(maxsize=64)
def _overlapping(
    before: tuple[Interrupt, ...], after: tuple[Interrupt, ...]
) -> dict[tuple[str | None, str | None], tuple[tuple[Either, ...], Either]]:
    """List the pairs of interrupts that one path might fire, each with the sets that it is in and is not."""
    olds, news = (
        {name: firing(side, name) for name in (None, *(each.name for each in side))}
        for side in (before, after)
    )
    return {
        (old, new): ((*within, *also_within), (*without, *also_without))
        for (old, (within, without)), (new, (also_within, also_without)) in product(
            olds.items(), news.items()
        )
        if (old, new) != (None, None)
        and not (within and also_within and are_apart(within[0], also_within[0]))
    }


def _is_freer(old: Permissions, new: Permissions, effects: Effects) -> bool:
    return freedom(new, effects) > freedom(old, effects)


def _files(old: Permissions, new: Permissions) -> Iterator[str]:
    # A state that cannot edit may still have an editing tool for scratch space, which `_tools` finds.
    for way in chain(changing_ways(new, old), reading_ways(new, old)):
        if way.command is None:
            yield from _paths(old, new, way)


def _shell_files(old: Permissions, new: Permissions) -> Iterator[str]:
    for way in chain(changing_ways(new, old), reading_ways(new, old), listing_ways(new, old)):
        if way.command is not None or acts_like(way.tool) == "Glob":
            yield from _paths(old, new, way)


def _paths(old: Permissions, new: Permissions, way: Way) -> Iterator[str]:
    """Yield a call of `way` for each reason that `new` has to treat some path more freely."""
    was, now = way.freedom(old), way.freedom(new)
    for scratch in (False, True):
        old_granted, old_asked, old_denied = map(sets, way.access(old, scratch))
        granted, asked, denied = map(sets, way.access(new, scratch))
        within: tuple[Either, ...] = (granted, (SCRATCH,)) if scratch else (granted,)
        without = denied if scratch else (*denied, SCRATCH)
        questions = [
            (within, (*without, *old_granted) if was > DENY else without),
            ((*within, old_denied), without),
        ]
        if now == ALLOW:
            questions.append((within if was == ASK else (*within, old_asked), (*without, *asked)))
        for inside, outside in questions:
            path = find_path(inside, outside, to_change=way.how != "read")
            if path is not None:
                yield confirmed(_is_freer(old, new, way.effects(path)), way.text(path))


def _tools(old: Permissions, new: Permissions) -> Iterator[str]:
    """Yield tools that are freer by their name alone."""
    written = {
        canonical(rule.tool).lower(): rule.tool
        for rules in (old, new)
        for lines in rules.lines
        for rule in lines
    }
    letter = fresh_letter(written)
    (allow, ask, deny), (old_allow, old_ask, old_deny) = (
        [[canonical(rule.tool).lower() for rule in lines if not rule.scopes] for lines in rules.lines]
        for rules in (new, old)
    )
    questions = [
        *((glob, "*", (*deny, *old_allow, *old_ask)) for glob in (*allow, *ask)),
        *((glob, other, deny) for glob in (*allow, *ask) for other in old_deny),
        *((glob, other, (*deny, *ask)) for glob in allow for other in old_ask),
    ]
    found = filter(None, (find_name(first, second, without, letter) for first, second, without in questions))
    for name in chain(BUILT_IN, (tool for tool in written if "*" not in tool), found):
        if canonical(name) != "Bash" and _is_freer(old, new, Effects(name, site=SITE)):
            yield written.get(name, name)


def _commands(old: Permissions, new: Permissions) -> Iterator[str]:
    before, after = ((rules.gate("Bash")[0], rules.shell, rules.can_edit) for rules in (old, new))
    if after[0] == "deny" or (before == after and old.about("Bash") == new.about("Bash")):
        return
    from swc.verify.calls.commands import command_text, effects_of

    for words in _telling_commands(old, new, whole_table=before != after):
        if _is_freer(old, new, effects_of(words)):
            yield command_text(words)


def _telling_commands(old: Permissions, new: Permissions, *, whole_table: bool) -> Iterator[Words]:
    from swc.verify.calls.commands import letter_for, meetings, seeds, variations
    from swc_runtime.engine.programs.table import PROGRAMS

    letter = letter_for(old, new)
    grants = [*new.entries("allow"), *new.entries("ask")]
    # What both deny is no freer.
    restrictions = [
        *(each for each in old.entries("deny") if each not in new.entries("deny")),
        *old.entries("ask"),
    ]
    starts = chain(
        (seed for entry in (*grants, *restrictions) for seed in seeds(entry, letter)),
        (seed for pair in product(grants, restrictions) for seed in meetings(*pair, letter)),
    )
    if whole_table:
        yield from (tuple(text.split()) for text in ("ls", "pytest", letter, *_PAST_THE_TABLE, *PROGRAMS))
    yield from (words for seed in dict.fromkeys(starts) for words in variations(seed, letter))


def _variables(old: Permissions, new: Permissions) -> Iterator[str]:
    letter = fresh_letter(text.lower() for text in (*old.hide, *new.hide)).upper()
    shown = [name for glob in old.hide if not new.hides(name := glob.replace("*", letter))]
    for way in reading_ways(new) if shown else ():
        if way.command is not None:
            effects = Effects("Bash", (way.command, Variable(shown[0])), SITE)
            call = rule_text(Rule("Bash", (f"{' '.join(way.command.words)} ${shown[0]}",)))
            yield confirmed(_is_freer(old, new, effects), call)
