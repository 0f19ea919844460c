"""The very tests that the run service passes on SQLite, less those of its file."""

from tests.runs import test_events, test_gate, test_sessions, test_store
from tests.team import test_archive, test_tokens

pytestmark = test_store.pytestmark

_OF_ANY_STORE = ("racing", "kills", "threads")

for _module in (test_store, test_gate, test_events, test_sessions, test_tokens, test_archive):
    globals().update(
        (name, test)
        for name, test in vars(_module).items()
        if name.startswith("test_")
        and (_module is not test_store or any(word in name for word in _OF_ANY_STORE))
    )
