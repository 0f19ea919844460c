"""Finds the work that English instructions plainly order. Where the wording leaves doubt, it finds none.

Text becomes `sentences`, those that give orders are cut into `clauses`, and a clause's verb and object make
one of `orders`. `refusals` then asks the engine whether a state could carry that order out.
"""
