from itertools import count

from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.decision import decide
from swc_runtime.engine.effects import Effects, Search


def test_a_search_without_end_is_refused_only_where_its_files_matter():
    endless = Effects("Grep", (Search("src", lambda: (f"src/{number}.py" for number in count())),))
    free = State("looking", allow=(Rule("Read"), Rule("Grep")))

    refused = decide(free._replace(deny=(Rule("Read", (".env",)),)), endless)

    assert decide(free, endless).verdict == "allow"
    assert refused.verdict == "deny"
    assert "over 100,000 files" in refused.reason
