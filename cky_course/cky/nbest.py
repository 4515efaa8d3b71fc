"""Every derivation in a chart, best first, found only when asked for (Huang and Chiang 2005).

A derivation of a node is one of its ways, with a rank for each child. The next best is always the
best of an unused way, or a derivation already found with one child moved down one rank.
"""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from itertools import count
from typing import NamedTuple

from cky_course.cky.backtrace import Item, Way, children_of


class Derivation(NamedTuple):
    logprob: float
    children: list[Item]
    ranks: tuple[int, ...]


class Ranking:
    """The derivations of one item that have been found, and the candidates for the next."""

    def __init__(self, item: Item, ways: list[Way]) -> None:
        self.start, self.end, _ = item
        self.ways = ways
        self.found: list[Derivation] = []
        # Rounding makes ties go to the earlier way, as they do for the single best tree.
        self.queue = [(-round(s, 9), way, (0, 0), s) for way, (s, _, _, _, _) in enumerate(ways)]
        heapify(self.queue)
        self.moves: list[tuple[int, int]] = []  # (way, child) still to try from `found[-1]`

    def has_settled(self, rank: int) -> bool:
        return rank < len(self.found) or not (self.queue or self.moves)

    def take_best(self) -> None:
        _, way, ranks, logprob = heappop(self.queue)
        children = children_of(self.ways[way], self.start, self.end)
        self.found.append(Derivation(logprob, children, ranks))
        # The left child moves only while the right is at its best, so no pair comes up twice.
        self.moves = [(way, side) for side in range(len(children)) if side == 1 or ranks[1] == 0]


class Forest:
    def __init__(self, ways_to_build: Callable[[int, int, int], list[Way]]) -> None:
        self._ways_to_build = ways_to_build
        self._rankings: dict[Item, Ranking] = {}

    def derivations(self, root: Item) -> Iterator[tuple[float, list[tuple[int, int]]]]:
        """Each log-probability, with (symbol, number of children) for the nodes, children first."""
        for rank in count():
            if (derivation := self._find(root, rank)) is None:
                return
            nodes, pending = [], [(root, rank)]
            while pending:
                item, item_rank = pending.pop()
                step = self._find(item, item_rank)
                assert step is not None
                _, _, symbol = item
                nodes.append((symbol, len(step.children)))
                pending += zip(step.children, step.ranks)
            yield derivation.logprob, nodes[::-1]

    def _find(self, item: Item, rank: int) -> Derivation | None:
        """The item's derivation of that rank, if there is one. `wanted` replaces recursion."""
        asked = self._ranking(item)
        wanted = [] if rank < len(asked.found) else [(asked, rank)]
        while wanted:
            ranking, wanted_rank = wanted[-1]
            if ranking.has_settled(wanted_rank):
                wanted.pop()
            elif not ranking.moves:
                ranking.take_best()
            else:
                (way, side), last = ranking.moves[-1], ranking.found[-1]
                child, lower = self._ranking(last.children[side]), last.ranks[side] + 1
                if not child.has_settled(lower):
                    wanted.append((child, lower))
                    continue
                ranking.moves.pop()
                if lower < len(child.found):
                    old, new = child.found[lower - 1], child.found[lower]
                    score = last.logprob + new.logprob - old.logprob
                    ranks = (last.ranks[0], lower) if side else (lower, 0)
                    heappush(ranking.queue, (-round(score, 9), way, ranks, score))
        return asked.found[rank] if rank < len(asked.found) else None

    def _ranking(self, item: Item) -> Ranking:
        if item not in self._rankings:
            self._rankings[item] = Ranking(item, self._ways_to_build(*item))
        return self._rankings[item]
