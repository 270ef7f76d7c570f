"""A schedule: the steps in which a graph is computed, as they are kept in jasmin/schedules/.

After the lines `source PATH` and `function NAME as NEW_NAME`, each is a step on numbered nodes:

    7 3 5       compute 7 from the registers of 3 and 5
    7 3 [5]     the same, with 5 read from memory
    store 7     copy 7 to the stack
    load 7      bring 7 into a register
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from synth.scheduler.graph import Graph, Node
from synth.scheduler.instructions import INSTRUCTIONS, SUM
from synth.scheduler.signature import ScheduleError

FOLDER = "jasmin/schedules"
COMPUTE, STORE, LOAD = "", "store", "load"


@dataclass(frozen=True)
class Step:
    action: str
    node: int
    operands: tuple[int, ...] = ()
    last_in_memory: bool = False

    @property
    def reads(self) -> tuple[int, ...]:
        """The nodes that must be in registers."""
        if self.action == STORE:
            return (self.node,)
        return self.operands[:-1] if self.last_in_memory else self.operands

    def __str__(self) -> str:
        operands = [*map(str, self.operands)]
        if self.last_in_memory:
            operands[-1] = f"[{operands[-1]}]"
        return " ".join([self.action, str(self.node), *operands]).strip()


@dataclass(frozen=True)
class Schedule:
    source: str
    function: str
    new_name: str
    steps: tuple[Step, ...]


def parse_step(line: str) -> Step:
    if copy := re.fullmatch(r"(store|load) (\d+)", line):
        return Step(copy[1], int(copy[2]))
    if not re.fullmatch(r"\d+( \d+)?( \d+| \[\d+\])", line):
        raise ScheduleError(f"'{line}' is not a step")
    node, *operands = map(int, re.findall(r"\d+", line))
    return Step(COMPUTE, node, tuple(operands), line.endswith("]"))


def paths(root: Path) -> list[str]:
    return sorted(path.relative_to(root).as_posix() for path in root.glob(f"{FOLDER}/*.txt"))


def parse(text: str) -> Schedule:
    lines = [line.strip() for line in text.splitlines() if line.strip() and line[0] != "#"]
    if not (head := re.fullmatch(r"source (\S+) function (\w+) as (\w+)", " ".join(lines[:2]))):
        raise ScheduleError("it must start with 'source PATH' and 'function NAME as NEW_NAME'")
    return Schedule(head[1], head[2], head[3], tuple(map(parse_step, lines[2:])))


def dump(schedule: Schedule, comment: str) -> str:
    names = f"function {schedule.function} as {schedule.new_name}"
    head = [f"# {comment}", f"source {schedule.source}", names]
    return "\n".join([*head, *map(str, schedule.steps)]) + "\n"


def _meanings(
    nodes: Sequence[Node], order: Sequence[int], known: dict[Hashable, int]
) -> dict[int, int]:
    """A number for each node, which is the same for two only if they differ in no more than the
    order of operands that commute, and the grouping of sums."""
    meaning: dict[int, int] = {}
    terms: dict[int, Counter[int]] = {}
    for i in order:
        node = nodes[i]
        if early := [x for x in node.operands if x not in meaning]:
            raise ScheduleError(f"{i} is computed before {early[0]}")
        operands = [meaning[x] for x in node.operands]
        if node.kind == SUM:
            parts = (terms.get(x) or Counter([meaning[x]]) for x in node.operands)
            terms[i] = sum(parts, Counter())
            key: Hashable = frozenset(terms[i].items())
        else:
            commutes = node.kind in INSTRUCTIONS and INSTRUCTIONS[node.kind].commutes
            key = replace(node, operands=tuple(sorted(operands) if commutes else operands))
        meaning[i] = known.setdefault(key, len(known))
    return meaning


def check(graph: Graph, steps: Sequence[Step]) -> None:
    """That the steps compute what the graph does. Where values are is for the printer to check."""
    leaves = [i for i, node in enumerate(graph.nodes) if not node.operands]
    computed = [step for step in steps if step.action == COMPUTE]
    order = [*leaves, *(step.node for step in computed)]
    everything = range(len(graph.nodes))
    if sorted(order) != list(everything) or any(step.node not in everything for step in steps):
        raise ScheduleError("it does not have each of the function's instructions once")
    nodes = list(graph.nodes)
    for step in computed:
        nodes[step.node] = replace(nodes[step.node], operands=step.operands)
    known: dict[Hashable, int] = {}
    wanted, found = _meanings(graph.nodes, everything, known), _meanings(nodes, order, known)
    ends = {i: node.cell for i, node in enumerate(nodes) if node.cell}
    for i, cell in (ends | {i: cell for cell, i in graph.returned.items()}).items():
        if wanted[i] != found[i]:
            raise ScheduleError(f"it computes another value for {cell}")
