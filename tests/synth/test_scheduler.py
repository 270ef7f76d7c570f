"""A schedule computes what its source does, or is refused. Nothing here depends on a time."""

import random
import re
import shutil

import pytest

from synth import compiler
from synth.scheduler import printer, schedule
from synth.scheduler.__main__ import improve, search, source_order
from synth.scheduler.graph import OUTPUT, trace
from synth.scheduler.instructions import INSTRUCTIONS
from synth.scheduler.signature import ScheduleError, read_signature
from tests.support import ROOT, need, run

HEAD = "inline fn f(reg u256[3] x, stack u256[2] m) -> reg u256[3], stack u256[2] { return x, m; }"
WORD = 2**64
MEANINGS = {
    "vpaddq": lambda a, b: (a + b) % WORD,
    "vpsubq": lambda a, b: (a - b) % WORD,
    "vpxor": lambda a, b: a ^ b,
}


def graph_of(*code, head=HEAD):
    return trace([line.replace(" ", "\t", 1) for line in code], {}, read_signature(head, "f"))


def slot(i, base):
    return f"{32 * i or ''}(%{base})"


def random_graph(seed):
    """Forty values are live at once, so many are spilled."""
    choose = random.Random(seed).choice
    values = [slot(i, "rdi") for i in range(5)]
    code = []

    def compute(mnemonic, a, b):
        values.append(slot(len(values), "rsp"))
        code.extend([f"{mnemonic} {b}, {a}, %ymm0", f"vmovdqu %ymm0, {values[-1]}"])
        return values[-1]

    terms = [compute(choose(list(MEANINGS)), values[-1], choose(values)) for _ in range(40)]
    for i in range(5):
        total = values[i]
        for term in terms[i::5] + terms[::-7]:
            total = compute("vpaddq", total, term)
        code += [f"vmovdqu {total}, %ymm0", f"vmovdqu %ymm0, {slot(i, 'rsi')}"]
    return graph_of(*code)


def by_the_graph(graph, cells):
    values, after = [], dict(cells)
    for node in graph.nodes:
        operands = [values[x] for x in node.operands]
        values.append(MEANINGS[node.kind](*operands) if len(operands) == 2 else cells[node.cell])
        if node.kind == OUTPUT:
            after[node.cell] = operands[0]
    return after | {cell: values[node] for cell, node in graph.returned.items()}


def by_the_statements(statements, cells):
    operators = {"+4u64": "vpaddq", "-4u64": "vpsubq", "^": "vpxor"}
    state = dict(cells)
    for statement in statements:
        target, _, a, *rest = statement.removesuffix(";").split()
        state[target] = MEANINGS[operators[rest[0]]](state[a], state[rest[1]]) if rest else state[a]
    return {cell: state[cell] for cell in cells}


@pytest.mark.parametrize("seed", [1, 2])
def test_the_search_keeps_the_results(seed, build):
    if "avx2" not in build.backends():
        pytest.skip("the search needs AVX2")
    graph = random_graph(seed)
    steps = search(graph, source_order(graph), 0.2, seed)
    assert any(step.action == schedule.STORE for step in steps)
    numbers = random.Random(seed)
    cells = {cell: numbers.randrange(WORD) for _, cell in graph.signature.inputs}
    assert by_the_statements(printer.statements(graph, steps), cells) == by_the_graph(graph, cells)


# Nodes 0 to 2 are x, and 3 and 4 are m.
SMALL = graph_of(
    "vpaddq 32(%rdi), (%rdi), %ymm0",  # 5
    "vpaddq 96(%rdi), %ymm0, %ymm0",  # 6
    "vpsubq 128(%rdi), %ymm0, %ymm1",  # 7
    "vmovdqu %ymm1, (%rsi)",
    *(
        f"vmovdqu {slot(i, 'rdi')}, %ymm1" if k else f"vmovdqu %ymm1, {slot(i, 'rsi')}"
        for i in (1, 2, 3)
        for k in (1, 0)
    ),
    "vmovdqu %ymm0, 128(%rsi)",  # 8
)


def printed(steps, graph=SMALL):
    return list(printer.statements(graph, [schedule.parse_step(x) for x in steps.split(", ")]))


def test_a_sum_may_be_regrouped_and_spilled():
    assert printed("5 1 [3], store 5, 6 0 [5], 7 6 [4], 8 6")[:5] == [
        "y0 = x[1] +4u64 m[0];",
        "s0 = y0;",
        "y0 = x[0] +4u64 s0;",
        "y1 = y0 -4u64 m[1];",
        "m[1] = y0;",
    ]


@pytest.mark.parametrize(
    ("steps", "complaint"),
    [
        ("5 0 1, 6 5 [3], 7 6 [4]", "each of the function's instructions once"),
        ("5 0 1, 6 5 [3], 7 6 [4], 8 6, store 9", "each of the function's instructions once"),
        ("6 5 [3], 5 0 1, 7 6 [4], 8 6", "6 is computed before 5"),
        ("5 0 0, 6 5 [3], 7 6 [4], 8 6", "another value"),
        ("5 0 1, 6 5 [3], load 4, 7 4 6, 8 6", r"another value for x\[0\]"),
        ("5 0 1, 6 5 3, 7 6 [4], 8 6", "3 is not in a register"),
        ("5 0 1, load 3, 6 3 [5], 7 6 [4], 8 6", "5 is not in memory"),
        ("5 0 1, 6 5 [3], 8 6, 7 6 [4]", "4 is not in memory"),
        ("5 [0] 1", "is not a step"),
    ],
)
def test_a_wrong_schedule_is_refused(steps, complaint):
    with pytest.raises(ScheduleError, match=complaint):
        printed(steps)


def test_a_schedule_with_too_few_spills_is_refused():
    graph = random_graph(1)
    loads = [schedule.Step(schedule.LOAD, node) for node in (3, 4)]
    with pytest.raises(ScheduleError, match="more than 16 registers"):
        list(printer.statements(graph, loads + source_order(graph)))


def test_buffers_are_read_before_any_is_written():
    head = "inline fn f(reg u64 out a) {"
    first, second = "vpxor (%rsi), (%rsi), %ymm0", "vpor 32(%rsi), %ymm0, %ymm1"
    store = "vmovdqu %ymm0, (%rdi)"
    graph = graph_of(first, second, store, "vmovdqu %ymm1, 32(%rdi)", head=head)
    assert printed("load 0, 1 0 0, 3 1 [2], 5 3, 4 1", graph)[-1] == "[:u256 out + 0] = y0;"
    with pytest.raises(ScheduleError, match="2 is not in memory"):
        printed("load 0, 1 0 0, 4 1, 3 1 [2], 5 3", graph)
    with pytest.raises(ScheduleError, match="read after a buffer is written"):
        graph_of(first, store, second, head=head)


def test_scalar_code_is_refused():
    with pytest.raises(ScheduleError, match="'addq %rax, %rcx' cannot be scheduled"):
        graph_of("addq %rax, %rcx")
    with pytest.raises(ScheduleError, match="'reg u64 n' must be u"):
        read_signature("inline fn f(reg u64 n) -> reg u256 { return x; }", "f")


@pytest.mark.parametrize("mnemonic", INSTRUCTIONS)
def test_the_search_times_the_instruction_that_ships(mnemonic, tmp_path):
    need("x86_64-linux-gnu-as", "x86_64-linux-gnu-objcopy")
    how = INSTRUCTIONS[mnemonic]
    width = "xmm" if mnemonic == "vpblendw" else "ymm"
    b = "%xmm0" if mnemonic == "vinserti128" else f"%{width}0"
    operands = ["$0"] * ("{i" in how.form) + [b] + [f"%{width}0"] * (1 + ("{a}" in how.form))
    source = f"{{vex3}} {mnemonic} {', '.join(operands)}\n"
    run("x86_64-linux-gnu-as", "-o", tmp_path / "o", stdin=source, text=True)
    run("x86_64-linux-gnu-objcopy", "-O", "binary", "-j", ".text", tmp_path / "o")
    _, opcode_map, flags, opcode, modrm, *_ = (tmp_path / "o").read_bytes()
    assert (opcode_map % 32 << 8 | opcode, flags >> 7) == (how.opcode, how.vex_w)
    assert modrm >> 3 & 7 == max(how.extension, 0)


@pytest.mark.parametrize("path", schedule.paths(ROOT))
def test_each_schedule_is_in_a_kernel(path):
    function = schedule.parse((ROOT / path).read_text()).new_name
    users = [compiler.required(ROOT, x) for x in compiler.kernels(ROOT).values()]
    sources = [x for files in users if printer.output_of(path) in files for x in files]
    assert any(re.search(rf"[= ] {function}\(", (ROOT / x).read_text()) for x in sources)


def test_a_changed_function_is_refused_until_it_is_scheduled_again(tmp_path):
    need(*compiler.TOOLS)
    for folder in ("jasmin", "extracted/jasmin", "synth/scheduler"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path, source = "jasmin/schedules/kummer_step.txt", tmp_path / "jasmin/kummer/step.jinc"
    source.write_text(re.sub(r"(  x = pack\(d, a\);)", r"\1 x[0] &= even;", source.read_text()))
    with pytest.raises(ScheduleError, match="make schedule NAME=kummer_step"):
        printer.scheduled_file(tmp_path, path)
    improve(tmp_path, path, 0, 1)
    assert " & " in printer.scheduled_file(tmp_path, path)[0]
