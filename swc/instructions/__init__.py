"""Finds the work that English instructions plainly order. Where the wording leaves doubt, it finds none.

Text becomes `sentences`. Those that `framing` leaves as orders are cut into `clauses`, and a clause's verb
and object make one of `orders` if `tails` agrees. `refusals` then asks whether a state could carry it out.
"""
