def merged(meetings):
    """Join the (start, end) pairs that overlap or touch."""
    blocks = []
    for start, end in sorted(meetings):
        if blocks and start <= blocks[-1][1]:
            blocks[-1] = (blocks[-1][0], end)
        else:
            blocks.append((start, end))
    return blocks


def busy_hours(meetings):
    return sum(end - start for start, end in merged(meetings))
