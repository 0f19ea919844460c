class ShortageError(Exception):
    pass


class Stock:
    def __init__(self, **counts):
        self.counts = counts

    def take(self, item, count):
        if self.counts.get(item, 0) < count:
            raise ShortageError(item)
        self.counts[item] -= count

    def put_back(self, item, count):
        self.counts[item] += count
