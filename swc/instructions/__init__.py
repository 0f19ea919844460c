"""Finds the work that English instructions plainly order. Where the wording leaves doubt, it finds none.

Text becomes `sentences`. Those that `framing` leaves as orders are cut into `clauses`. A clause's verb and
its object, one of `things`, make one of `orders`: `named_work` if it names a command or a tool, and else
`outside_work` or `file_work`, provided that `tails` agrees. `refusals` then asks whether a state could carry
it out. `words` and `cues` hold the English that all of these share.
"""
