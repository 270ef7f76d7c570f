"""Runs the original and the mutant on the CPU, to show that the edit is what its kind says."""

import shlex
import shutil
import subprocess
from pathlib import Path
from random import Random

from proofs.mutants.cases import FEW, MANY, SHAPES, Case, aimed_cases, everyday_cases, random_cases
from proofs.mutants.mutant import MutantError, Subject, Symptom
from proofs.tools import toolchain
from proofs.tools.catalogue import CURVES, SIGNATURE_PARTS, FieldKernel
from synth.modular.design import INVERSE_OFFSET

HERE = Path(__file__).resolve().parent

FIELD_PROBE = "probe_field"  # the name that field_probe.c is given for its function
CALLEE_SAVED = (1).to_bytes(8, "little") * 6

NEEDS_VALGRIND = (Symptom.LEAKS, Symptom.STRAYS)
# Without the last two, a load is not checked if it is partly valid, or if its value is unused.
VALGRIND = (
    *("valgrind", "-q", "--partial-loads-ok=no"),
    "--vex-iropt-register-updates=allregs-at-each-insn",
)


def obstacle(subject: Subject, symptom: Symptom) -> str | None:
    """Why this machine cannot show the symptom."""
    if subject.is_emulated:
        tool = toolchain.compiler(subject.backend)[0]
        return None if shutil.which(tool) else f"{tool} is not installed"
    if symptom in NEEDS_VALGRIND and shutil.which("valgrind") is None:
        return "valgrind is not installed"
    if subject.is_assembly or subject.is_above_kernel:
        features = set(Path("/proc/cpuinfo").read_text().split())
        if missing := sorted({"avx2", "bmi2", "adx"} - features):
            return f"this CPU lacks {', '.join(missing)}"
    return None


def compiler(subject: Subject, *arguments: str | Path) -> None:
    command = [*toolchain.compiler(subject.backend), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise MutantError(f"{shlex.join(command)} failed:\n{done.stderr}")


def field_options(kernel: FieldKernel) -> list[str | Path]:
    """For field_probe.c. A modulus given at run time is an odd one of full size."""
    kind = kernel.kind
    m = kind.modulus or Random(1).getrandbits(kind.bits) | 1 << (kind.bits - 1) | 1
    block = m.to_bytes(INVERSE_OFFSET, "little") + pow(-m, -1, 2**64).to_bytes(8, "little")
    names = {
        "KERNEL": kernel.function,
        "SLOT": kind.slot_bytes,
        "MODULUS": ",".join(map(str, block)),
    }
    return [HERE / "field_probe.c", *(f"-D{name}={value}" for name, value in names.items())]


class Probe:
    """A subject's code in the source tree `root`, linked with probe.c."""

    def __init__(self, subject: Subject, root: Path, program: Path, *options: str | Path) -> None:
        self.program, self.curve = program, subject.curve
        self.has_status = subject.is_above_kernel
        sources: list[str | Path] = [HERE / "probe.c", root / subject.source]
        if subject.is_above_kernel:
            sources += ["lib/scrub.c", "lib/wipe.c"]
            for name in (*CURVES, *SIGNATURE_PARTS):
                sources.append(f"-Drung_{name}_kernel=rung_{name}_avx2")
                sources.append(f"extracted/x86_64/{name}_avx2.S")
        function = subject.function
        if subject.field:
            function = FIELD_PROBE
            sources += field_options(subject.field)
        size, input_sizes = SHAPES[subject.curve]
        # Unoptimized, so that the branches and the accesses are those of the source.
        compiler(
            subject,
            *("-O0", "-g0", f"-I{root / 'lib'}", "-o", program, *options, *sources),
            *(f"-DFUNCTION={function}", f"-DSIZE={size}"),
            f"-DINPUT_SIZES={','.join(map(str, input_sizes))}",
        )

    def run(self, cases: list[Case], *under: str) -> tuple[list[bytes], str]:
        """What was written for each case, and the messages."""
        done = subprocess.run(
            [*under, self.program], input=b"".join(map(bytes, cases)), capture_output=True
        )
        size = len(done.stdout) // len(cases)
        if done.returncode != 0 or size == 0:
            said = done.stderr.decode(errors="replace")
            raise MutantError(f"{self.program} ended with status {done.returncode}\n{said}")
        records = [done.stdout[i : i + size] for i in range(0, len(done.stdout), size)]
        return records, done.stderr.decode(errors="replace")

    def results(self, cases: list[Case]) -> list[bytes]:
        return [record if self.has_status else record[:-1] for record in self.run(cases)[0]]

    def valgrind_says(self, *phrases: str) -> bool:
        report = self.run(random_cases(self.curve, 1), *VALGRIND)[1]
        return any(phrase in report for phrase in phrases)

    def states(self) -> list[bytes]:
        return self.run([Case(c.inputs) for c in random_cases(self.curve, FEW)])[0]


def has_flaw(subject: Subject, symptom: Symptom, root: Path, program: Path) -> bool:
    """For the symptoms that need no comparison with the original."""
    if symptom in NEEDS_VALGRIND:
        probe = Probe(subject, root, program, "-DUNDER_VALGRIND")
        if symptom is Symptom.LEAKS:
            return probe.valgrind_says("uninitialised value")
        return probe.valgrind_says("Invalid read", "Invalid write")
    states = Probe(subject, root, program, "-DWRITE_STATE", HERE / "probe_x86_64.S").states()
    if symptom is Symptom.CLOBBERS:
        return not all(state.startswith(CALLEE_SAVED) for state in states)
    return len(set(states)) > 1


def evidence(subject: Subject, symptom: Symptom, root: Path) -> str | None:
    """How the code in `root` shows the symptom, or None if it does not."""
    original = Probe(subject, Path(), root / "original")
    mutant = Probe(subject, root, root / "mutant")

    def differing(cases: list[Case]) -> list[Case]:
        outcomes = zip(cases, original.results(cases), mutant.results(cases), strict=True)
        return [case for case, before, after in outcomes if before != after]

    everyday = everyday_cases(subject.curve)
    if symptom is Symptom.WRONG:
        wrong = differing(everyday)
        return f"wrong on {len(wrong)} of {len(everyday)} inputs" if wrong else None
    if symptom is Symptom.RARELY_WRONG:
        wrong = differing(aimed_cases(subject.curve))
        if not wrong or differing(random_cases(subject.curve, MANY)):
            return None
        scalar, point = (each.hex() for each in wrong[0].inputs)
        return f"right on {MANY} random inputs; wrong on scalar {scalar}, point {point}"
    if symptom not in (Symptom.STRAYS, Symptom.CLOBBERS) and differing(everyday):
        return None
    if symptom is Symptom.NONE:
        return f"the same results on {len(everyday)} inputs"
    if has_flaw(subject, symptom, Path(), root / "original"):
        raise MutantError(f"the shipped code itself {symptom.value}")
    return symptom.value if has_flaw(subject, symptom, root, root / "mutant") else None
