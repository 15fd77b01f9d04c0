"""The cheapest flow through a small network, sent one unit at a time."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class Edge:
    # What each unit pays, in turn. They must not fall, and their number is the edge's capacity.
    costs: Sequence[int]
    flow: int = 0


class Network:
    def __init__(self) -> None:
        # From each node: the next node, the edge, and +1 to follow it or -1 to take a unit back.
        self._steps: defaultdict[Hashable, list[tuple[Hashable, Edge, int]]] = defaultdict(list)

    def join(self, tail: Hashable, head: Hashable, costs: Sequence[int]) -> Edge:
        edge = Edge(costs)
        self._steps[tail].append((head, edge, 1))
        self._steps[head].append((tail, edge, -1))
        return edge

    def send(self, start: Hashable, end: Hashable) -> None:
        """Bellman-Ford, since turning an earlier unit back has a negative cost."""
        cheapest = {start: 0}
        came_by: dict[Hashable, tuple[Hashable, Edge, int]] = {}
        queue = deque([start])
        queued = {start}
        while queue:
            node = queue.popleft()
            queued.remove(node)
            for onward, edge, direction in self._steps[node]:
                unit = edge.flow if direction > 0 else edge.flow - 1
                if not 0 <= unit < len(edge.costs):
                    continue
                cost = cheapest[node] + direction * edge.costs[unit]
                if onward not in cheapest or cost < cheapest[onward]:
                    cheapest[onward], came_by[onward] = cost, (node, edge, direction)
                    if onward not in queued:
                        queued.add(onward)
                        queue.append(onward)
        while end != start:
            end, edge, direction = came_by[end]
            edge.flow += direction
