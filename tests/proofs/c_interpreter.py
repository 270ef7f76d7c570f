"""Runs C functions in the extracted model, and as a compiler builds them, with like answers."""

from pathlib import Path
from typing import NamedTuple

from proofs.tools.embed_c import read_headers
from tests.proofs.interpreter import Extracted, deep_stack
from tests.support import ROOT, need, output, run


class Function(NamedTuple):
    path: Path
    name: str

    def __str__(self):
        return f"{','.join([str(self.path), *read_headers(self.path)])}:{self.name}"


class Call(NamedTuple):
    """An argument is a number, or the bytes of a buffer. `kernel` stands for that of `curve`."""

    function: Function
    arguments: tuple
    kernel: Function | None = None
    curve: str = "x25519"


class FrontEnd(Extracted):
    SOURCES = Path(__file__).parent / "c_model"
    MODEL = "proofs/Machine/C"

    def answers(self, calls):
        """For each call: None if it is refused, ["stuck"], or the result and the buffers."""
        lines = []
        for call in calls:
            linked = f":{call.curve}:{call.kernel}" if call.kernel else ""
            words = (f"x{a.hex()}" if isinstance(a, bytes) else str(a) for a in call.arguments)
            lines.append(" ".join([f"{call.function}{linked}", *words]))
        return self.ask("call", lines, preexec_fn=deep_stack)


HARNESS = """
#include <stdio.h>
#define RESULT(call) _Generic(call, int: (uint32_t)(call), default: (call))
static void show(const uint8_t *bytes, size_t len) {
    printf(" x");
    for (size_t i = 0; i < len; i++) {
        printf("%02x", bytes[i]);
    }
}
"""


def c_call(call):
    """A block that makes the call and prints its answer."""
    buffers = {f"b{i}": a for i, a in enumerate(call.arguments) if isinstance(a, bytes)}
    words = [f"b{i}" if isinstance(a, bytes) else f"{a}u" for i, a in enumerate(call.arguments)]
    result = f"RESULT({call.function.name}({', '.join(words)}))"
    lines = [f"uint8_t {name}[] = {{{str(list(data))[1:-1]}}};" for name, data in buffers.items()]
    lines.append(f'printf("%llu", (unsigned long long){result});')
    lines += [f"show({name}, sizeof {name});" for name in buffers]
    return "{ " + " ".join(lines) + ' puts(""); }\n'


def compiled_answers(folder, command, calls):
    """The calls share one kernel."""
    need(command[0])
    first = calls[0]
    paths = dict.fromkeys([first.kernel.path, *(call.function.path for call in calls)])
    text = "".join(f'#include "{path}"\n' for path in paths) + HARNESS
    source, program = folder / "harness.c", folder / "harness"
    source.write_text(f"{text}int main(void) {{\n{''.join(map(c_call, calls))}}}\n")
    dispatch = f"-Drung_{first.curve}_kernel={first.kernel.name}"
    # A function that is not called may need other kernels.
    flags = "-std=c11", "-w", "-ffunction-sections", "-Wl,--gc-sections"
    run(*command, *flags, dispatch, f"-I{ROOT / 'lib'}", "-o", program, source)
    return [line.split() for line in output(program).splitlines()]
