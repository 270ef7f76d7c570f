"""The multiples of the base point that ed25519_combine adds.

An *entry* is an extended point (X, Y, Z, T) as (Y - X, Y + X, d T, Z), ready to be added.
proofs/Algorithms/CombineFormulas.v computes the same numbers, and shows what they stand for.
"""

from spec.edwards import BASE, P

ENTRIES = 8
SCALE, SCALED_D = 243332, -243330  # d = SCALED_D / SCALE, and both are even

Four = tuple[int, ...]


def _entry(point: Four) -> Four:
    x, y, z, t = point
    return tuple(n % P for n in (SCALE * (y - x), SCALE * (y + x), SCALED_D * t, SCALE * z))


def _add(point: Four, entry: Four) -> Four:
    x, y, z, t = point
    a, b, c, d = (m * n for m, n in zip((y - x, y + x, 2 * t, 2 * z), entry, strict=True))
    e, f, g, h = b - a, d - c, d + c, b + a
    return tuple(n % P for n in (e * f, g * h, f * g, e * h))


def base_entries() -> list[Four]:
    """Those of BASE to 8 BASE."""
    x, y = BASE
    point: Four = (x, y, 1, x * y)
    entries = []
    for _ in range(ENTRIES):
        entries.append(_entry(point))
        point = _add(point, entries[0])
    return entries
