"""Which calls a state admits, asked of all calls at once.

Each answer is a call that the real decision has confirmed, or None, which is a proof that there is no such
call. A question that cannot be settled raises `Undecided`.
"""

from swc.verify.calls.comparison import interrupt_pairs, newly_allowed
from swc.verify.calls.patience import shared_patience
from swc.verify.calls.subjects import example, firing_edit, is_editing

__all__ = ["example", "firing_edit", "interrupt_pairs", "is_editing", "newly_allowed", "shared_patience"]
