"""The files of _CoqProject, and the folder in which copies of them are compiled."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

# Where _CoqProject tells editors that the generated files are, if BUILD is left alone.
DEFAULT_FOLDER = "build/coq/"

# The folders whose files may import Rung.Objects.
KERNELS, FIELDS, PUBLIC = Path("proofs/Kernels"), Path("proofs/Fields"), Path("proofs/Public")
ABOUT_CODE = KERNELS, FIELDS, PUBLIC, Path("proofs/Signatures")

# Most runs of Coq are short, and spend much of their time in getting fresh memory. A smaller minor
# heap, fewer collections and huge pages save that. The user's own settings come first.
MEMORY_SETTINGS = {
    "OCAMLRUNPARAM": "s=8M,o=400,a=2,i=32M",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


class ProofError(Exception):
    """A reason for `make proofs` to fail."""


@dataclass(frozen=True)
class Project:
    build: Path
    roots: dict[str, str]  # the logical name of each folder
    files: tuple[Path, ...]

    @staticmethod
    def read(build: Path) -> "Project":
        roots, files = {}, []
        for line in Path("_CoqProject").read_text().splitlines():
            match line.partition("#")[0].split():
                case []:
                    pass
                case ["-Q", folder, name]:
                    roots[folder.removeprefix(DEFAULT_FOLDER)] = name
                case [file] if file.endswith(".v"):
                    files.append(Path(file))
                case _:
                    raise ProofError(f"_CoqProject may hold only -Q lines and files, not: {line}")
        return Project(build, roots, tuple(dict.fromkeys(files)))

    @property
    def folder(self) -> Path:
        return self.build / "coq"

    def module(self, file: Path) -> str:
        root, *rest = file.with_suffix("").parts
        return ".".join([self.roots[root], *rest])

    def run(self, tool: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        """Runs one of Coq's programs in the folder. Its errors are part of its output."""
        paths = [word for root in self.roots.items() for word in ("-Q", *root)]
        return subprocess.run(
            [tool, *paths, *arguments],
            cwd=self.folder,
            env=MEMORY_SETTINGS | dict(os.environ),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
