import operator

from tokens import tokens_of

# Each operator's strength, and what it does.
OPERATORS = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
}


def calculate(text):
    return expression(tokens_of(text), 1)


def expression(tokens, weakest):
    """Take a value, and then every operator that is at least as strong as `weakest`."""
    value = operand(tokens)
    while tokens and tokens[0] in OPERATORS and OPERATORS[tokens[0]][0] >= weakest:
        strength, apply = OPERATORS[tokens.pop(0)]
        value = apply(value, expression(tokens, strength))
    return value


def operand(tokens):
    token = tokens.pop(0)
    if token != "(":
        return token
    value = expression(tokens, 1)
    tokens.pop(0)
    return value
