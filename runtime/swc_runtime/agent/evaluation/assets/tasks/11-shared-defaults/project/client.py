DEFAULTS = {"timeout": 30, "retries": 2}


class Client:
    def __init__(self, **options):
        self.options = DEFAULTS
        self.options.update(options)

    def longest_wait(self):
        return self.options["timeout"] * (self.options["retries"] + 1)
