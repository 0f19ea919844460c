def count_words(text):
    """Map each word, in lower case, to how often it appears."""
    counts = {}
    for word in text.lower().split():
        counts[word] = 1
    return counts
