"""Runs an Arm kernel and its mutant in Unicorn, which is built on qemu, to show that the edit is
what its kind says."""

from dataclasses import dataclass
from pathlib import Path

import unicorn

from proofs.mutants import native
from proofs.mutants.cases import Case, everyday_cases
from proofs.mutants.mutant import MutantError, Subject, Symptom
from tools.emulator import LINK_FLAGS, STACK, STACK_BYTES, Argument, Emulator, Hook


@dataclass(frozen=True)
class Call:
    """What one call was seen to do."""

    trace: list[int]  # the blocks of code that it ran, and the addresses that it touched
    strays: bool
    clobbers: bool
    left: list[object]  # in the registers and on the stack


class Kernel:
    """A subject's code in the source tree `root`. A field kernel is called by field_probe.c, whose
    own buffers `watch` does not know: it cannot show that one strays."""

    def __init__(self, subject: Subject, root: Path, image: Path) -> None:
        self.function = subject.function
        sources: list[str | Path] = [root / subject.source]
        if subject.field:
            self.function = native.FIELD_PROBE
            sources += ["-O1", "-ffreestanding", f"-DFUNCTION={self.function}"]
            sources += native.field_options(subject.field)
        native.compiler(subject, *LINK_FLAGS, "-o", image, *sources)
        self.emulator = Emulator(subject.backend.target, image)

    def result(self, case: Case) -> bytes:
        out = bytearray(len(case.inputs[1]))
        self.emulator.call(self.function, out, *case.inputs, case.flag)
        return bytes(out)

    def preserved(self) -> list[int]:
        return [
            self.emulator.read(number) % 2**64 for number in self.emulator.architecture.preserved
        ]

    def watch(self, case: Case) -> Call:
        emulator = self.emulator
        buffers = [bytes(len(case.inputs[1])), *case.inputs]
        arguments: list[Argument] = [*buffers, 0]
        # Every call starts from the same state, so this shows it.
        out, scalar, point, _ = emulator.prepare(arguments)
        before = self.preserved()
        writable = [(STACK, STACK_BYTES), (out, len(case.inputs[1]))]
        readable = [*writable, (scalar, len(case.inputs[0])), (point, len(case.inputs[1]))]
        trace: list[int] = []
        outside: list[int] = []

        def on_access(_: object, access: int, address: int, size: int, *__: object) -> None:
            trace.append(address)
            allowed = writable if access == unicorn.UC_MEM_WRITE else readable
            if not any(start <= address <= start + length - size for start, length in allowed):
                outside.append(address)

        hooks: list[Hook] = [
            (unicorn.UC_HOOK_BLOCK, lambda _, start, *__: trace.append(start)),
            (unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, on_access),
        ]
        emulator.call(self.function, *arguments, hooks=hooks)
        left = [*map(emulator.read, emulator.registers), emulator.cpu.mem_read(STACK, STACK_BYTES)]
        return Call(trace, bool(outside), self.preserved() != before, left)

    def has_flaw(self, symptom: Symptom, cases: list[Case]) -> bool:
        first = self.watch(cases[0])
        if symptom in (Symptom.STRAYS, Symptom.CLOBBERS):
            return first.strays if symptom is Symptom.STRAYS else first.clobbers
        second = self.watch(cases[1])
        return (
            first.trace != second.trace if symptom is Symptom.LEAKS else first.left != second.left
        )


def evidence(subject: Subject, symptom: Symptom, root: Path) -> str | None:
    """How the code in `root` shows the symptom, or None if it does not."""
    original = Kernel(subject, Path(), root / "original")
    mutant = Kernel(subject, root, root / "mutant")
    cases = everyday_cases(subject.curve)
    wrong = [case for case in cases if original.result(case) != mutant.result(case)]
    if symptom is Symptom.WRONG:
        return f"wrong on {len(wrong)} of {len(cases)} inputs" if wrong else None
    if symptom is Symptom.RARELY_WRONG:
        raise MutantError("the emulator is too slow to show that a fault is rare")
    if wrong and symptom not in (Symptom.STRAYS, Symptom.CLOBBERS):
        return None
    if symptom is Symptom.NONE:
        return f"the same results on {len(cases)} inputs"
    if original.has_flaw(symptom, cases):
        raise MutantError(f"the shipped code itself {symptom.value}")
    return symptom.value if mutant.has_flaw(symptom, cases) else None
