"""`make schedule`: improves a schedule by timing on this CPU, and rewrites its file."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from synth import compiler
from synth.scheduler import printer, schedule
from synth.scheduler.graph import ARGUMENT, MEMORY, OUTPUT, Graph, read_function
from synth.scheduler.instructions import INSTRUCTIONS, SUM, Instruction
from synth.scheduler.schedule import COMPUTE, LOAD, STORE, Step
from synth.scheduler.signature import ScheduleError

HERE = Path(__file__).resolve().parent
KINDS = {ARGUMENT: 0, MEMORY: 1, OUTPUT: 2}  # enum kind, in search/plan.h
INSTRUCTION = 3


def source_order(graph: Graph) -> list[Step]:
    """With each output as early as it can be: after its value, and all reads of the old one."""
    nodes = graph.nodes

    def time(i: int) -> tuple[int, int]:
        if nodes[i].kind != OUTPUT or nodes[i].is_in_buffer:
            return i, 0
        old = {
            x for x, node in enumerate(nodes) if (node.kind, node.cell) == (MEMORY, nodes[i].cell)
        }
        readers = [x for x, node in enumerate(nodes) if old.intersection(node.operands)]
        return max([*nodes[i].operands, *readers]), 1

    order = sorted((i for i, node in enumerate(nodes) if node.operands), key=time)
    return [Step(COMPUTE, i, nodes[i].operands) for i in order]


def problem(graph: Graph, steps: Sequence[Step]) -> Iterator[tuple[int, ...]]:
    """What search/main.c reads: the count and the width, then the nodes in order."""
    operands = {step.node: step.operands for step in steps if step.action == COMPUTE}
    stored = {step.node for step in steps if step.action == STORE}
    loaded = {step.node for step in steps if step.action == LOAD}
    returned = {node: cell for cell, node in graph.returned.items()}
    inputs = {x.cell: i for i, x in enumerate(graph.nodes) if x.kind in (ARGUMENT, MEMORY)}
    uses = Counter([*(x for node in graph.nodes for x in node.operands), *returned])
    yield len(graph.nodes), graph.signature.bits
    for i in [*inputs.values(), *operands]:
        node = graph.nodes[i]
        how = INSTRUCTIONS.get(node.kind, Instruction("", 0, reads_memory=False))
        replaces = inputs.get(node.cell if node.kind == OUTPUT else returned.get(i, ""), -1)
        yield (
            *(i, KINDS.get(node.kind, INSTRUCTION), *(-1, -1, *operands.get(i, ()))[-2:]),
            *(how.opcode, how.extension, -1 if node.immediate is None else node.immediate),
            *(how.vex_w, how.commutes, how.reads_memory, node.kind == SUM, uses[i] == 1),
            *(i in returned, node.is_in_buffer, replaces, i in stored, i in loaded),
        )


def search(graph: Graph, start: Sequence[Step], seconds: float, seed: int) -> tuple[Step, ...]:
    text = "".join(" ".join(str(int(x)) for x in row) + "\n" for row in problem(graph, start))
    with tempfile.TemporaryDirectory(prefix="rung-search-") as folder:
        program, cc = f"{folder}/search", shlex.split(os.environ.get("CC", "cc"))
        subprocess.run([*cc, "-O2", "-o", program, *HERE.glob("search/*.c")], check=True)
        found = subprocess.check_output([program, str(seconds), str(seed)], input=text, text=True)
    return tuple(map(schedule.parse_step, found.splitlines()))


def processor() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    named = re.search(r"cpu family\s*: (\d+)\nmodel\s*: (\d+)\nmodel name\s*: (.*)", text)
    return f"{named[3]} (family {named[1]}, model {named[2]})" if named else "an unnamed CPU"


def improve(root: Path, path: str, seconds: float, seed: int) -> None:
    old = schedule.parse((root / path).read_text(encoding="utf-8"))
    graph = read_function(root, old.source, old.function)
    start: Sequence[Step] = old.steps
    try:
        schedule.check(graph, start)
    except ScheduleError as error:
        print(f"starting from the order of the source, not from {path}: {error}")
        start = source_order(graph)
    new = replace(old, steps=search(graph, start, seconds, seed))
    printer.print_function(old.function, graph, new.steps)
    staged = root / f"{path}.new"
    staged.write_text(schedule.dump(new, f"Found by `make schedule` on {processor()}."))
    staged.replace(root / path)
    print(f"wrote {path}; now run make regen")


def main() -> None:
    root = HERE.parent.parent
    paths = {Path(path).stem: path for path in schedule.paths(root)}
    parser = argparse.ArgumentParser(prog="python -m synth.scheduler", description=__doc__)
    parser.add_argument("name", choices=paths)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time; 0 times nothing")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    try:
        improve(root, paths[arguments.name], arguments.seconds, arguments.seed)
    except (ValueError, OSError, compiler.CompilerError, subprocess.CalledProcessError) as error:
        sys.exit(f"make schedule: {error}")


if __name__ == "__main__":
    main()
