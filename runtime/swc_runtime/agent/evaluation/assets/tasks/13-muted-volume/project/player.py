from preferences import preference


def gain(saved):
    return preference(saved, "volume") / 100


def shows_captions(saved):
    return preference(saved, "captions")
