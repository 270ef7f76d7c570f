"""Says whether ELF files hold exactly the code and constants of Rung's proved assembly kernels."""

import argparse
import sys
from pathlib import Path

from . import archive, elf, reference
from .elf import UnusableError
from .reference import Kernel
from .search import Finding, search

EXACT, DIFFERENT, UNUSABLE = 0, 1, 2

STATUSES = """The status is 0 if every kernel found is exact, 1 if one differs or a required one is
absent, and 2 if a file cannot be read or holds no kernel."""
NOT_COVERED = """\
Not checked: all compiled C (the portable kernels, the public functions and the choice of back
end), and so whether the program calls these kernels."""
NO_KERNEL = """\
it holds none of the proved assembly kernels. It may be a build without assembly or of another \
version, or load Rung as a shared library: then check that library"""


def printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)


def findings(data: bytes, kernels: list[Kernel]) -> list[tuple[str, Finding]]:
    """Each with the name of its member, if the file is an archive."""
    if data.startswith(archive.THIN_MAGIC):
        raise UnusableError("it is a thin archive, which holds only names: check its members")
    if not data.startswith(archive.MAGIC):
        return [("", finding) for finding in search(elf.read(data), kernels)]
    found = []
    for name, member in archive.members(data):
        if not member.startswith(elf.MAGIC):
            print(f"  skipped  {printable(name)}, which is not ELF")
            continue
        try:
            found += [(printable(name), each) for each in search(elf.read(member), kernels)]
        except UnusableError as error:
            raise UnusableError(f"{printable(name)}: {error}") from error
    return found


def describe(member: str, finding: Finding) -> str:
    kernel, where = finding.kernel, f"{member}{'+' if member else ''}{finding.place.address:#x}"
    if finding.fault:
        return f"  DIFFERS  {kernel.function:25} at {where}: {finding.fault}"
    encoding = " and ".join(kernel.assemblers)
    return f"  exact    {kernel.function:25} at {where}, as from {encoding}: {kernel.theorem}"


def report(path: Path, kernels: list[Kernel], required: list[str], require_all: bool) -> int:
    print(f"{path}:")
    found = findings(path.read_bytes(), kernels)
    if not found:
        raise UnusableError(NO_KERNEL)
    for member, finding in found:
        print(describe(member, finding))

    targets = sorted({finding.kernel.target for _, finding in found})
    possible = {kernel.function for kernel in kernels if kernel.target in targets}
    wanted = set(required) | (possible if require_all else set())
    absent = (possible | wanted) - {finding.kernel.function for _, finding in found}
    for function in sorted(absent):
        print(f"  {'MISSING' if function in wanted else 'absent ':8} {function}")

    faulty = [finding.kernel.function for _, finding in found if finding.fault]
    if failures := sorted({*faulty, *(absent & wanted)}):
        print(f"FAILED: {path} does not hold the proved {', '.join(failures)}")
        return DIFFERENT
    print(f"OK: {len(found)} exact, {len(absent)} absent, for {' and '.join(targets)}")
    return EXACT


def main(argv: list[str] | None = None) -> int:
    kernels = reference.load()
    parser = argparse.ArgumentParser(
        prog="rung-verify", description=__doc__, epilog=f"{STATUSES} {NOT_COVERED}"
    )
    parser.add_argument(
        "files", metavar="FILE", type=Path, nargs="+", help="an executable, library or object"
    )
    parser.add_argument("--all", action="store_true", help="require every kernel of the target")
    parser.add_argument(
        "--require",
        metavar="KERNEL",
        action="append",
        default=[],
        choices=sorted({kernel.function for kernel in kernels}),
        help="require this kernel, such as rung_x25519_avx2; may be repeated",
    )
    arguments = parser.parse_intermixed_args(argv)

    statuses = []
    for path in arguments.files:
        try:
            statuses.append(report(path, kernels, arguments.require, arguments.all))
        except (UnusableError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            sys.stdout.flush()
            print(f"{parser.prog}: {path}: {reason}", file=sys.stderr)
            statuses.append(UNUSABLE)
    if set(statuses) != {UNUSABLE}:
        print(NOT_COVERED)
    return DIFFERENT if DIFFERENT in statuses else max(statuses)
