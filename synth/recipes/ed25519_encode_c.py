"""The C kernels that encode a point, with one inversion."""

from synth.c.routine import Routine
from synth.c.source import Parameter, indent
from synth.recipes.c_inversion import inversion
from synth.recipes.edwards_c import bytes_in, bytes_out, c_file, field_for, legend


def _file(bits: int) -> str:
    f = field_for("ed25519_encode", bits)
    *helpers, invert = inversion(f.prefix)

    r = f.routine("to_montgomery", *(f.element(name, f.tight, f.tight) for name in "xyz"))
    r.call(f.add, "sum", "z", "y")
    r.call(f.sub, "z", "z", "y")
    r.call(f.carry, "y", "sum")
    r.call(f.carry, "z", "z")
    r.text(*(f"x[{k}] = 0;" for k in range(f.layout.limbs)))
    to_montgomery = r.finish("(x : y : z) = (0 : z + y : z - y), whose encoding is that of u.")

    parameters = (
        bytes_out("out", 32),
        bytes_in("point", 96),
        Parameter("montgomery", "size_t", None),
    )
    r = Routine(f.layout, f"rung_ed25519_encode_portable{bits}", parameters)
    for name in ("denominator", "inverse", "affine_x", "affine_y"):
        r.local(name, f"uint8_t {name}[32];")
    r.note("The point is read before the output is written, so they may overlap.")
    for name, source in zip("xyz", ("point", "point + 32", "point + 64"), strict=True):
        r.call(f.from_256_bits, name, source)
    r.text("if (montgomery != 0) {", *indent([f"{to_montgomery.name}(x, y, z);"]), "}")
    r.call(f.to_bytes, "denominator", "z")
    r.call(invert, "inverse", "denominator")
    r.call(f.from_256_bits, "z", "inverse")
    for name in "xy":
        r.call(f.mul, name, name, "z")
        r.call(f.to_bytes, f"affine_{name}", name)
    r.text("for (size_t i = 0; i < 31; i++) {", *indent(["out[i] = affine_y[i];"]), "}")
    r.text("out[31] = (uint8_t)((uint32_t)affine_y[31] + (((uint32_t)affine_x[0] & 1) << 7));")
    kernel = r.finish(
        "The encoding of (X : Y : Z); or, if the public montgomery is 1, that of "
        "u = (Z + Y) / (Z - Y).",
        prefix="void",
    )
    operations = [f.from_256_bits, f.to_bytes, f.add, f.sub, f.carry, f.mul]
    definitions = [*operations, *helpers, invert, to_montgomery, kernel]
    return c_file("The encoding of a point of edwards25519", __name__, bits, legend(f), definitions)


def files() -> dict[str, str]:
    return {f"extracted/c/ed25519_encode_portable{bits}.c": _file(bits) for bits in (64, 32)}
