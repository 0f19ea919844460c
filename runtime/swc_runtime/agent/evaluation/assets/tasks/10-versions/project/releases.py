def parse(version):
    """Split a version such as v1.2.3 into parts that sort in order of release."""
    return tuple(version.removeprefix("v").split("."))


def newest(versions):
    return max(versions, key=parse)


def needs_update(installed, versions):
    return parse(newest(versions)) > parse(installed)
