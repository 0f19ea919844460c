from cache import Cache


class Profiles:
    def __init__(self, size):
        self.cache = Cache(size)
        self.fetches = []

    def fetch(self, name):
        self.fetches.append(name)
        return {"name": name}

    def look_up(self, name):
        profile = self.cache.get(name)
        if profile is None:
            profile = self.fetch(name)
            self.cache.put(name, profile)
        return profile
