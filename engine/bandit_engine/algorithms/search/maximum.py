"""The highest of many numbers that change one at a time."""

from math import inf

from bandit_engine.core.buffers import floats


class Maximum:
    def __init__(self, size: int) -> None:
        # Node k holds the higher of nodes 2k and 2k + 1, and number i is node size + i.
        self.size = size
        self.nodes = floats(2 * size, -inf)

    def set(self, place: int, number: float) -> None:
        node = self.size + place
        while self.nodes[node] != number:
            self.nodes[node] = number
            if node > 1:
                number = max(number, self.nodes[node ^ 1])
                node >>= 1

    def highest(self) -> float:
        return self.nodes[1]
