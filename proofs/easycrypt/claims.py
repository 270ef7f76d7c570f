"""What must be proved, and what a proof may not contain. Nothing here needs the tools."""

import re
from pathlib import Path

from synth import compiler

FOLDER = "proofs/easycrypt"
JASMIN_FOLDERS = ("jasmin", "extracted/jasmin")

# Besides constant time, which every export needs.
THEOREMS = {
    "jasmin/kummer/kummer_avx2.jazz": (
        "KummerProducts.doubles_correct",
        "KummerProducts.product_correct",
        "KummerProducts.square_first_correct",
        "KummerProducts.square_double_correct",
        "KummerProducts.square_sum_correct",
        "KummerProducts.scale_by_dual_correct",
        "KummerProducts.scale_by_theta_correct",
        "KummerProducts.table_product_correct",
        "KummerCarries.carry_correct",
        "KummerCarries.pack_correct",
        "KummerCarries.hadamard_pair_correct",
        "KummerCarries.hadamard_single_correct",
        "KummerStep.ladder_step_correct",
        "KummerStep.ladder_step_applies",
    ),
}

# A clone, a subtype, `{t | P} as name` and the tags of a distribution all bring axioms. A pragma
# can turn checking off, and `exit` leaves the rest of the file unread.
UNPROVED = re.compile(
    r"\b(?:admit|admitted|axiom|axiomatized|declare|clone|subtype|pragma|exit)\b"
    r"|\}\s*as\b|\bop\s*\[[^\]]*\b(?:lossless|uniform|full)\b"
)


def files(root: Path, folder: str, pattern: str) -> list[str]:
    return sorted(path.relative_to(root).as_posix() for path in (root / folder).rglob(pattern))


def proofs(root: Path) -> list[str]:
    return [*files(root, FOLDER, "*.ec"), *files(root, FOLDER, "*.eca")]


def kernels(root: Path) -> list[str]:
    return list(compiler.kernels(root).values())


def model(kernel: str) -> str:
    """The theory extracted from a kernel. The one with leakage adds _ct to this name."""
    return Path(kernel).stem.capitalize()


def _exported_by(path: Path) -> list[str]:
    code = re.sub(r"//[^\n]*|/\*.*?\*/", " ", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    return re.findall(r"\bexport\s+fn\s+(\w+)", code)


def exports(root: Path, kernel: str) -> list[str]:
    sources = sorted(compiler.required(root, kernel))
    return [name for source in sources for name in _exported_by(root / source)]


def scheduled(root: Path, kernel: str) -> list[str]:
    """The functions that a kernel runs in the order of a schedule."""
    texts = (
        (root / x).read_text(encoding="utf-8") for x in sorted(compiler.required(root, kernel))
    )
    return [name for text in texts for name in re.findall(r"= scheduled_(\w+)\(", text)]


def public_arguments(root: Path, kernel: str, name: str) -> bool:
    """Whether the export's #[ct] type has only public arguments. Memory is secret even then."""
    text = (root / kernel).read_text(encoding="utf-8")
    typed = re.search(rf'#\[ct = "([^"]*)->[^{{}}]*?\bexport fn {name}\(([^)]*)\)', text)
    if not typed or "[" in typed[2]:  # an array's contents would be part of the argument
        return False
    return {each.strip() for each in typed[1].split("*")} == {"public"}


def constant_time(name: str) -> str:
    """The theorem. Each family of kernels has its own file, which keeps the controls quick."""
    families = {"rung_field_": "Field", "rung_sha512_": "Signature", "rung_ed25519_": "Signature"}
    family = next((family for start, family in families.items() if name.startswith(start)), "")
    return f"{family}ConstantTime.{name}_constant_time"


def theorems(root: Path, kernel: str) -> list[str]:
    return [*map(constant_time, exports(root, kernel)), *THEOREMS.get(kernel, ())]


def problems(root: Path) -> list[str]:
    """Assumptions, and missing theorems, one line each."""
    found, stated = [], set()
    for path in proofs(root):
        text = (root / path).read_text(encoding="utf-8")
        for match in UNPROVED.finditer(text):
            line = text.count("\n", 0, match.start()) + 1
            found.append(f"{path}:{line}: `{match[0]}` is not allowed, even in a comment")
        names = re.findall(r"^(?:lemma|hoare|equiv) (\w+)", text, re.MULTILINE)
        stated |= {f"{Path(path).stem}.{name}" for name in names}
    for kernel in kernels(root):
        missing = (name for name in theorems(root, kernel) if name not in stated)
        found += [f"{kernel} needs the theorem {name}" for name in missing]
    found += [f"{kernel} is missing" for kernel in THEOREMS if kernel not in kernels(root)]
    used = {source for kernel in kernels(root) for source in compiler.required(root, kernel)}
    for path in (path for folder in JASMIN_FOLDERS for path in files(root, folder, "*.j*")):
        if path not in used:
            found += [f"{path} exports {x}, but is in no kernel" for x in _exported_by(root / path)]
    return found


def summary(root: Path) -> str:
    """A theory that holds only if every theorem exists. It states constant time afresh, so that
    a theorem with the right name and a weaker statement does not pass. It requires every file,
    as only then does EasyCrypt object to one that ends in the middle of a proof."""
    theories = [Path(path).stem for path in proofs(root)]
    theories += [f"{model(kernel)}_ct" for kernel in kernels(root)]
    lines = [f"require {' '.join(theories)}."]
    for kernel in kernels(root):
        for name in exports(root, kernel):
            function = f"{model(kernel)}_ct.M.{name}"
            # A function without results returns only its trace.
            public = public_arguments(root, kernel, name)
            claim = "={arg} ==> ={res}" if public else "true ==> res{1}.`1 = res{2}.`1"
            lines += [
                f"equiv {name} : {function} ~ {function} : {claim}.",
                f"proof. exact {constant_time(name)}. qed.",
            ]
        for name in THEOREMS.get(kernel, ()):
            lines += [
                f"lemma {name.replace('.', '_')} : true.",
                f"proof. by have _ := {name}. qed.",
            ]
    return "\n".join(lines) + "\n"
