import re


def tokens_of(text):
    return [int(word) if word.isdigit() else word for word in re.findall(r"\d+|\S", text)]
