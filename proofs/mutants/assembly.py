"""Wrong edits of an x86-64 kernel. Each function gives one edit for each site of its pattern.

An edit that defeats the hint finder is checked with the original's hints, which name the loop by
instruction numbers. So such an edit replaces one instruction by one.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

from proofs.mutants import complaints
from proofs.mutants.listing import Listing
from proofs.mutants.mutant import Edit, Kind, Symptom

Edits = Iterator[Edit]


def wrong_constant(code: Listing) -> Edits:
    """Flips the low bit of one lane of a factor in the read-only data."""
    rows = code.find(r"\.byte (.*)", code.epilogue)
    places = [(i, m[1].split(", "), k) for i, m in rows for k in range(m[1].count(",") + 1)]
    uses = code.find(r"vpmulu?dq LOCAL\(constants\) \+ (\d+)\(%rip\), .*", code.ladder)
    for offset in sorted({int(m[1]) + 8 * lane for _, m in uses for lane in range(4)}):
        i, row, k = places[offset]
        yield code.replace(i, ".byte " + ", ".join([*row[:k], str(int(row[k]) ^ 1), *row[k + 1 :]]))


def dropped_carry(code: Listing) -> Edits:
    for i, m in code.find(r"vpsrlq \$2[56], (\S+), (\S+)", code.ladder):
        yield code.replace(i, f"vpxor {m[1]}, {m[1]}, {m[2]}")


def rare_carry(code: Listing) -> Edits:
    """Drops a carry out of a whole word, to which a reduction has added a small number."""
    pattern = r"addq %\w+, %\w+; adcq \$0, (%\w+)"
    # Only in the last product can an input be aimed at the carry, through the output.
    for i, m in list(code.find(pattern, code.inversion))[-1:]:
        yield code.replace(i + 1, f"addq $0, {m[1]}")


def swapped_lane(code: Listing) -> Edits:
    for i, m in code.find(r"(vpshufd|vpermq) \$(\d+), (.*)", code.ladder):
        for a, b in combinations((0, 2, 4, 6), 2):
            order = int(m[2])
            if difference := (order >> a ^ order >> b) & 3:
                order ^= difference << a | difference << b
                yield code.replace(i, f"{m[1]} ${order}, {m[3]}")


def one_round_fewer(code: Listing, part: range) -> Edits:
    for i, m in code.find(r"movq \$(\d+), (\S+); LOCAL\(\w+\):", part):
        if int(m[1]) > 1:
            yield code.replace(i, f"movq ${int(m[1]) - 1}, {m[2]}")


def one_step_fewer(code: Listing) -> Edits:
    return one_round_fewer(code, range(code.ladder.start + 1))


def one_squaring_fewer(code: Listing) -> Edits:
    return one_round_fewer(code, code.inversion)


# The ladder spreads the scalar's next bit over a register, and masks it.
NEXT_BIT = r"sarq \$63, (%\w+); andq \$\d+, \1"


def branch_on_scalar(code: Listing) -> Edits:
    for i, m in code.find(NEXT_BIT, code.ladder):
        yield code.insert(i + 2, f"testq {m[1]}, {m[1]}", "je 1f", "nop", "1:")


def address_from_scalar(code: Listing) -> Edits:
    for i, m in code.find(NEXT_BIT, code.ladder):
        yield code.insert(i + 1, f"cmpq 64(%rsp,{m[1]},8), {m[1]}")


def branch_on_result(code: Listing) -> Edits:
    for i, m in code.find(r"cmovb (.*)", code.inversion):
        yield code.replace(i, "jnb 1f", f"movq {m[1]}", "1:")


def address_from_carry(code: Listing) -> Edits:
    for i, m in code.find(r"shrq \$63, (%\w+); andq .*", code.inversion):
        yield code.insert(i + 1, f"cmpq (%rsp,{m[1]},8), {m[1]}")


def read_past_input(code: Listing) -> Edits:
    for pointer in ("%rsi", "%rdx"):
        loads = code.find(rf"movq (\d+)\({pointer}\), (%\w+)", code.setup)
        for i, m in sorted(loads, key=lambda load: int(load[1][1]))[-1:]:
            yield code.replace(i, f"movq {int(m[1]) + 1}({pointer}), {m[2]}")


def write_past_output(code: Listing) -> Edits:
    for i, m in list(code.find(r"movq (%\w+), (\d+)(\(%(?!rsp)\w+\))", code.inversion))[-1:]:
        yield code.replace(i, f"movq {m[1]}, {int(m[2]) + 1}{m[3]}")


def deleted(pattern: str) -> Callable[[Listing], Edits]:
    return lambda code: (code.replace(i, "nop") for i, _ in code.find(pattern, code.epilogue))


def kind(
    name: str,
    edits: Callable[[Listing], Edits],
    symptom: Symptom,
    complaint: str,
    points_at_edit: bool = False,
) -> Kind:
    return Kind(name, lambda text, _: edits(Listing(text)), symptom, complaint, points_at_edit)


FOR_EACH_KERNEL = (
    kind("wrong-constant", wrong_constant, Symptom.WRONG, complaints.ARITHMETIC),
    kind("dropped-carry", dropped_carry, Symptom.WRONG, complaints.ARITHMETIC),
    kind("rare-carry", rare_carry, Symptom.RARELY_WRONG, complaints.ARITHMETIC),
    kind("swapped-lane", swapped_lane, Symptom.WRONG, complaints.ARITHMETIC),
    kind("one-step-fewer", one_step_fewer, Symptom.WRONG, complaints.STEP_COUNT),
    kind("secret-branch", branch_on_scalar, Symptom.LEAKS, complaints.SCALAR_BIT),
    kind("secret-address", address_from_scalar, Symptom.LEAKS, complaints.SCALAR_BIT),
    kind("read-past-input", read_past_input, Symptom.STRAYS, complaints.OUT_OF_BOUNDS, True),
    kind(
        "clobbered-register",
        deleted(r"movq \d+\(%rsp\), %(rbx|rbp|r1[2-5])"),
        Symptom.CLOBBERS,
        complaints.NOT_RESTORED,
    ),
    kind(
        "stack-not-wiped",
        deleted(r"vmovdqu %ymm\d+, \d*\(%rsp\)"),
        Symptom.LEAVES_SECRETS,
        complaints.STACK_NOT_WIPED,
    ),
)

# These are found late in a run, so they are made only where a run is shortest.
FOR_KUMMER = (
    kind("one-squaring-fewer", one_squaring_fewer, Symptom.WRONG, complaints.ARITHMETIC),
    kind("branch-on-result", branch_on_result, Symptom.LEAKS, complaints.SECRET_BRANCH, True),
    kind("address-from-carry", address_from_carry, Symptom.LEAKS, complaints.SECRET_ADDRESS, True),
    kind("write-past-output", write_past_output, Symptom.STRAYS, complaints.OUT_OF_BOUNDS, True),
    kind(
        "register-not-wiped",
        deleted(r"vpxor (%ymm\d+), \1, \1"),
        Symptom.LEAVES_SECRETS,
        complaints.REGISTER_NOT_WIPED,
    ),
)
