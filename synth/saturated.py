"""Arithmetic mod p on full 64-bit words, for primes of 64n - 1 bits.

Sums travel through the processor's carry flags. Wherever a carry is dropped, the builder has
shown that it is zero. Functions named `_adx` run two chains of carries at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, zip_longest

from synth.builder import Argument, Builder
from synth.field import Element, Term
from synth.ir import Op, Place, Value
from synth.layout import Layout, LayoutError

WORD = 64


def layout_for(prime: int) -> Layout:
    if prime.bit_length() % WORD != WORD - 1:
        raise LayoutError(f"saturated words need a prime of 64n - 1 bits, not {prime.bit_length()}")
    return Layout(prime, radix=WORD, word_bits=WORD)


@dataclass
class Chain:
    """Additions from the lowest word up, each taking the carry of the one before."""

    b: Builder
    flag: Place = Place.CARRY_FLAG
    carry: Value | None = None

    def add(self, words: dict[int, Value], k: int, addend: Argument, *, last: bool = False) -> None:
        operands = [words[k], addend, *([self.carry] if self.carry else [])]
        wanted = [(words[k].name, WORD, Place.REGISTER), ("carry", 0 if last else 1, self.flag)]
        with self.b.limb(k):
            words[k], carry = self.b.emit(Op.ADD_CARRY, operands, wanted, WORD)
        self.carry = None if last else carry

    def finish(self, words: dict[int, Value], start: int, addends: Sequence[Argument] = ()) -> None:
        """Adds `addends` from word `start` on, and takes the carry up to the top word."""
        top = max(words)
        for k, addend in zip_longest(range(start, top + 1), addends):
            self.add(words, k, 0 if addend is None else addend, last=k == top)


def _two_chains(b: Builder, name: str = "zero") -> tuple[Value, Chain, Chain]:
    flags = Place.CARRY_FLAG, Place.OVERFLOW_FLAG
    wanted = [(name, WORD, Place.REGISTER), *(("carry", 1, flag) for flag in flags)]
    zero, first, second = b.emit(Op.CLEAR, [0], wanted)
    return zero, Chain(b, first.place, first), Chain(b, second.place, second)


def _full_product(b: Builder, x: Value, y: Value, low: str, high: str) -> tuple[Value, ...]:
    wanted = [(low, WORD, Place.REGISTER), (high, WORD, Place.REGISTER)]
    return b.emit(Op.MUL_FULL, [x, y], wanted, WORD)


def _results(b: Builder, words: dict[int, Value]) -> list[Value]:
    """Copies, so that a loop can put the result where the operand was."""
    return [b.copy(words[k], f"h{k}") for k in range(b.layout.limbs)]


# With one carry chain, for Mersenne primes.


def product(b: Builder, f: Element, g: Element) -> list[Value]:
    """The words of f * g, or of the square if `g is f`, from the shortest diagonal up.

    The terms f[i] g[i + d] of one diagonal do not overlap, so each is a number as it stands.
    """
    n = b.layout.limbs
    diagonals: dict[int, dict[int, Value]] = {d: {} for d in range(1 - n, n)}
    for j in range(n):
        x = b.copy(g[j], "x")
        for i in range(j if g is f else 0, n):
            stem = "w" if i == j else "u" if i > j else "v"
            names = f"{stem}{i + j}", f"{stem}{i + j + 1}"
            words = _full_product(b, x, x if g is f and i == j else f[i], *names)
            diagonals[i - j].update(enumerate(words, i + j))
    total: dict[int, Value] = {}
    for d in reversed(range(n)):
        longer = diagonals[d]
        if d:
            Chain(b).finish(longer, d, list((longer if g is f else diagonals[-d]).values()))
        if total:
            Chain(b).finish(longer, d + 1, list(total.values()))
        total = longer
    return list(total.values())


def reduce_mersenne(b: Builder, wide: Sequence[Value]) -> list[Value]:
    """A product mod p = 2^bits - 1, at most 2^bits."""
    n = b.layout.limbs
    low = {k: b.copy(wide[k], f"h{k}") for k in range(n - 1)}
    low[n - 1] = b.low_bits(wide[n - 1], WORD - 1, f"h{n - 1}")
    # Doubling the upper words shifts the product's bits from `bits` up into place.
    high = dict(enumerate(wide[n - 1 :], n - 1))
    Chain(b).finish(high, n - 1, wide[n - 1 :])
    Chain(b).finish(low, 0, [high[k] for k in range(n, 2 * n)])
    return fold_mersenne(b, list(low.values()))


def fold_mersenne(b: Builder, f: Element) -> list[Value]:
    """Any n words mod p = 2^bits - 1, at most 2^bits."""
    if b.layout.fold != 1:
        raise LayoutError(f"2^{b.layout.bits} - {b.layout.fold} is not a Mersenne number")
    h, top = dict(enumerate(f)), len(f) - 1
    excess = b.shift_right(h[top], WORD - 1, "top")
    h[top] = b.low_bits(h[top], WORD - 1, f"h{top}")
    Chain(b).finish(h, 0, [excess])
    return list(h.values())


# With one carry chain, which no product interrupts, for primes 2^bits - c.


def mul_by_rows(b: Builder, f: Element, g: Element) -> list[Value]:
    """As `mul_adx`, for a multiplier that overwrites the flags. Sums wait on the stack."""
    n = b.layout.limbs
    w: dict[int, Value] = {}
    for i in range(n):
        above = _add_plain_row(b, w, i, b.copy(g[i], "x"), f)
        w[i + n] = b.copy(above, f"w{i + n}", place=Place.STACK)
    x = b.copy(2 * b.layout.fold, "x")
    top = _add_plain_row(b, w, 0, x, [w[n + k] for k in range(n)])
    low = {k: b.copy(w[k], f"h{k}") for k in range(n)}
    Chain(b).finish(low, 0, [_fold_top(b, low, top)])
    return _results(b, low)


def _add_plain_row(b: Builder, w: dict[int, Value], start: int, x: Value, f: Element) -> Value:
    """As `add_row`. A product of two words has room for two more."""
    above: list[Value] = []
    for k, word in enumerate(f, start):
        pair = dict(enumerate(_full_product(b, word, x, "lo", f"hi{start}_{k}"), k))
        for addend in [w[k], *above] if k in w else above:
            Chain(b).finish(pair, k, [addend])
        w[k], above = b.copy(pair[k], f"w{k}", place=Place.STACK), [pair[k + 1]]
    return above[0]


# With two carry chains, for primes 2^bits - c.


def mul_adx(b: Builder, f: Element, g: Element) -> list[Value]:
    """f * g mod p, a little above 2^bits at most. One row for each word of g."""
    n = b.layout.limbs
    w = _sum_of_products(b, g, f, [(0, j) for j in range(n)])
    for i in range(1, n):
        x = b.copy(g[i], "x")
        w[i + n] = add_row(b, w, i, x, f, f"w{i + n}")
    # 2^(64n) = 2c mod p.
    top = add_row(b, w, 0, b.copy(2 * b.layout.fold, "x"), [w[n + k] for k in range(n)], "top")
    low = {k: w[k] for k in range(n)}
    Chain(b).finish(low, 0, [_fold_top(b, low, top)])
    return _results(b, low)


def square_adx(b: Builder, f: Element, order: Sequence[Term]) -> list[Value]:
    """f^2 mod p, a little above 2^bits at most. `order` lists the terms with i < j.

    An inversion waits on the latency of this function, so the high word of the last square,
    which is known early, is folded apart from the carries that end beside it.
    """
    n = b.layout.limbs
    if sorted(order) != list(combinations(range(n), 2)):
        raise ValueError("the order must list every term with i < j exactly once")
    x = b.copy(f[0], "x")
    lowest, high = _full_product(b, x, x, "w0", "square")
    w = {0: lowest, **_sum_of_products(b, f, f, order, x)}
    w[2 * n - 1], doubling, squares = _two_chains(b, f"w{2 * n - 1}")
    for i in range(1, n):
        doubling.add(w, 2 * i - 1, w[2 * i - 1])
        squares.add(w, 2 * i - 1, high)
        x = b.copy(f[i], "x")
        low, high = _full_product(b, x, x, "lo", "hi")
        doubling.add(w, 2 * i, w[2 * i])
        squares.add(w, 2 * i, low)
    zero = b.copy(0, "zero")
    doubling.add(w, 2 * n - 1, zero, last=True)
    squares.add(w, 2 * n - 1, zero, last=True)
    return _reduce_square(b, w, high)


def _reduce_square(b: Builder, w: dict[int, Value], high: Value) -> list[Value]:
    """Reduces a product whose top word is in two parts: `high`, and a small one in `w`."""
    n, twice_fold = b.layout.limbs, 2 * b.layout.fold
    x = b.copy(twice_fold, "x")
    low, top = _full_product(b, x, high, "lo", "top")
    upper = {n - 1: w[n - 1], n: top}
    Chain(b).finish(upper, n - 1, [low])
    w[n - 1] = upper[n - 1]
    top = _fold_top(b, w, upper[n])
    with b.limb(n - 1):
        small = b.mul(w[2 * n - 1], twice_fold, w[2 * n - 1].name)
    _, highs, lows = _two_chains(b)
    for k in range(n - 1):
        low, high = _full_product(b, x, w[n + k], "lo", "hi")
        if k == 0:
            highs.add(w, 0, low)
        lows.add(w, k, low if k else top)
        highs.add(w, k + 1, high, last=k == n - 2)
    lows.add(w, n - 1, small, last=True)
    return _results(b, w)


def _sum_of_products(
    b: Builder, f: Element, g: Element, terms: Sequence[Term], x: Value | None = None
) -> dict[int, Value]:
    """The sum of f[i] g[j] over `terms`, on one chain that restarts where the terms go back.

    `x`, if given, is a copy of f[0] in the multiplier's register.
    """
    w: dict[int, Value] = {}
    chain, reached, row = Chain(b), 0, 0
    for i, j in terms:
        if x is None or i != row:
            x, row = b.copy(f[i], "x"), i
        k = i + j
        if chain.carry and k != reached:
            chain.finish(w, reached)
        names = "lo" if k in w else f"w{k}", "hi" if k + 1 in w else f"w{k + 1}"
        for at, word in enumerate(_full_product(b, x, g[j], *names), k):
            if at in w:
                chain.add(w, at, word)
                reached = at + 1
            else:
                w[at] = word
    if chain.carry:
        if reached not in w:
            raise ValueError("in this order the last carry has no word to go to")
        chain.finish(w, reached)
    return w


def add_row(b: Builder, w: dict[int, Value], start: int, x: Value, f: Element, name: str) -> Value:
    """Adds x * f to the n words of `w` from `start` on, and returns the word above them."""
    zero, highs, lows = _two_chains(b)
    above: dict[int, Value] = {}
    end = start + len(f)
    for k, word in enumerate(f, start):
        low, high = _full_product(b, x, word, "lo", "hi" if k + 1 < end else name)
        lows.add(w, k, low)
        if k + 1 < end:
            highs.add(w, k + 1, high)
        else:
            above[end] = high
    highs.add(above, end, zero, last=True)
    lows.add(above, end, zero, last=True)
    return above[end]


def _fold_top(b: Builder, w: dict[int, Value], above: Value) -> Value:
    """Takes the bits from 2^bits up out of `w` and `above`, and returns their worth in word 0."""
    top = b.layout.limbs - 1
    wanted = [(w[top].name, WORD, Place.REGISTER), ("top", WORD, Place.REGISTER)]
    with b.limb(top):
        w[top], excess = b.emit(Op.SPLIT, [w[top], above], wanted, WORD - 1)
    with b.limb(0):
        return b.mul(excess, b.layout.fold, "top")


def canonical(b: Builder, f: Element) -> list[Value]:
    """f mod p, for f < 2p: f + c reaches 2^bits just if f >= p, and is f - p without that bit."""
    layout, top = b.layout, b.layout.limbs - 1
    if b.span(f).high >= 2 * layout.prime:
        raise LayoutError("one subtraction of p reduces only values below 2p")
    t = {k: b.copy(word, f"t{k}") for k, word in enumerate(f)}
    Chain(b).finish(t, 0, [layout.fold])
    wanted = [(t[top].name, WORD, Place.REGISTER), ("carry", 1, Place.CARRY_FLAG)]
    t[top], too_large = b.emit(Op.SPLIT, [t[top]], wanted, WORD - 1)
    return [
        b.emit(Op.SELECT, [word, t[k], too_large], [(f"h{k}", WORD, Place.REGISTER)])[0]
        for k, word in enumerate(f)
    ]
