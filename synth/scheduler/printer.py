"""A schedule as a Jasmin function, with a statement for each instruction."""

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from synth import compiler, manifest
from synth.manifest import Entry
from synth.scheduler import schedule
from synth.scheduler.graph import ARGUMENT, MEMORY, OUTPUT, Graph, read_function
from synth.scheduler.instructions import INSTRUCTIONS
from synth.scheduler.schedule import COMPUTE, LOAD, STORE, Step
from synth.scheduler.signature import ScheduleError

REGISTERS = 16
OUTPUTS = "extracted/jasmin"
DRIVER = tuple(
    f"synth/scheduler/{name}.py"
    for name in ("graph", "instructions", "printer", "schedule", "signature")
)


def _needs(graph: Graph, steps: Sequence[Step]) -> list[tuple[set[int], set[int]]]:
    """After each step: the nodes whose registers, and whose stack slots, will be read again."""
    needs = [(set(graph.returned.values()), set[int]())]
    for step in reversed(steps[1:]):
        registers, slots = needs[-1]
        if step.action == STORE:
            needs.append((registers | {step.node}, slots - {step.node}))
        else:
            fetched = {step.node} if step.action == LOAD else {*step.operands} - {*step.reads}
            needs.append((registers - {step.node} | {*step.reads}, slots | fetched))
    return needs[::-1]


def _unused(prefix: str, names: dict[int, str]) -> str:
    return next(name for n in count() if (name := f"{prefix}{n}") not in names.values())


def statements(graph: Graph, steps: Sequence[Step]) -> Iterator[str]:
    """Registers are y0, y1, ... and stack slots are s0, s1, ..."""
    schedule.check(graph, steps)
    nodes = graph.nodes
    held = {i: node.cell for i, node in enumerate(nodes) if node.kind == ARGUMENT}
    cells = {i: node.cell for i, node in enumerate(nodes) if node.kind == MEMORY}
    slots: dict[int, str] = {}

    def place(node: int, *, in_memory: bool = False) -> str:
        places = slots | cells if in_memory else held
        if node not in places:
            raise ScheduleError(f"{node} is not in {'memory' if in_memory else 'a register'}")
        return places[node]

    for step, (in_registers, in_slots) in zip(steps, _needs(graph, steps), strict=True):
        node, names = nodes[step.node], [place(x) for x in step.reads]
        if step.last_in_memory or step.action == LOAD:
            names.append(place((step.node, *step.operands)[-1], in_memory=True))
        value = names[0]
        if step.action == COMPUTE and node.kind != OUTPUT:
            value = INSTRUCTIONS[node.kind].spell(names, node.immediate, graph.signature.bits)
        held = {x: name for x, name in held.items() if x in in_registers}
        slots = {x: name for x, name in slots.items() if x in in_slots}
        if step.action == STORE:
            target = slots[step.node] = _unused("s", slots)
        elif node.kind == OUTPUT and node.is_in_buffer:
            cells = {x: cell for x, cell in cells.items() if not nodes[x].is_in_buffer}
            target = node.cell
        elif node.kind == OUTPUT:
            cells = {x: cell for x, cell in cells.items() if cell != node.cell}
            target = cells[step.operands[0]] = node.cell
        else:
            target = held[step.node] = _unused("y", held)
        if len(held) > REGISTERS:
            raise ScheduleError(f"'{step}' needs more than {REGISTERS} registers")
        yield f"{target} = {value};"
    yield from (f"{cell} = {place(node)};" for cell, node in graph.returned.items())


def print_function(name: str, graph: Graph, steps: Sequence[Step]) -> str:
    body = list(statements(graph, steps))
    parameters, results = graph.signature.parameters, graph.signature.results
    targets = {line.split()[0] for line in body}
    lines = [f"{x.type} {x.name};" for x in results if x not in parameters]
    for storage, prefix in (("reg", "y"), ("stack", "s")):
        if used := [f"{prefix}{n}" for n in range(len(body)) if f"{prefix}{n}" in targets]:
            rows = (used[i : i + REGISTERS] for i in range(0, len(used), REGISTERS))
            lines += [f"{storage} u{graph.signature.bits} {' '.join(row)};" for row in rows]
    lines += body
    head = f"inline fn {name}({', '.join(f'{x.type} {x.name}' for x in parameters)})"
    if results:
        head += f"\n    -> {', '.join(x.type for x in results)}"
        lines.append(f"return {', '.join(x.name for x in results)};")
    return "\n".join([f"{head} {{", *(f"  {line}" for line in lines), "}"]) + "\n"


def output_of(path: str) -> str:
    return f"{OUTPUTS}/{Path(path).stem}.jinc"


def scheduled_file(root: Path, path: str) -> tuple[str, Entry]:
    """The Jasmin file for the schedule at `path`, and the record of how it was made."""
    try:
        found = schedule.parse((root / path).read_text(encoding="utf-8"))
        graph = read_function(root, found.source, found.function)
        function = print_function(found.new_name, graph, found.steps)
    except ScheduleError as error:
        advice = f"If the function has changed, run: make schedule NAME={Path(path).stem}"
        raise ScheduleError(f"{path}: {error}\n{advice}") from error
    text = f"""\
// Generated by `make regen` (python -m synth.regen). Do not edit.
// {found.function}, in the order and with the spills of {path}.

require "{os.path.relpath(found.source, OUTPUTS)}"

{function}"""
    sources = manifest.digests(root, {path, *DRIVER, *compiler.required(root, found.source)})
    made_by = [f"synth.scheduler.printer.scheduled_file({path})"]
    return text, Entry(manifest.digest(text.encode()), sources, made_by, [compiler.version(root)])
