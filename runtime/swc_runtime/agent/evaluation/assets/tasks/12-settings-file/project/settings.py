def parse(text):
    """Read lines of NAME=VALUE. Blank lines, and lines that start with #, are skipped."""
    settings = {}
    for raw in text.splitlines():
        line = raw.strip()
        if not line or line.startswith("#"):
            continue
        name, value = line.split("=")
        settings[name.strip()] = value.strip()
    return settings
