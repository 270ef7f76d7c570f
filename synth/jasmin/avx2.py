"""Vector instructions on lanes of 64 or 32 bits: 256 bits of them for AVX2, or 128 for AVX.

In a 64-bit lane, a word lies in the low half and the high half may hold anything.
"""

from synth.interval import Interval
from synth.ir import Constant, Instruction, Op, Operand, Place, Program, Value
from synth.jasmin.constants import Constants, spell
from synth.jasmin.variables import UnprintableError, Variables

_TWO_SOURCE_SHUFFLES = {
    (0, 1, 4, 5): "#VINSERTI128({}, (128u){}, 1)",
    (0, 4, 2, 6): "#VPUNPCKL_4u64({}, {})",
    (1, 5, 3, 7): "#VPUNPCKH_4u64({}, {})",
}

_TWO_LANE_SHUFFLES = {
    (0, 0): "#VPSHUFD_128({0}, 0x44)",
    (1, 0): "#VPSHUFD_128({0}, 0x4e)",
    (1, 1): "#VPSHUFD_128({0}, 0xee)",
    (0, 2): "#VPUNPCKL_2u64({0}, {1})",
    (1, 3): "#VPUNPCKH_2u64({0}, {1})",
    (0, 3): "#VPBLEND_8u16({0}, {1}, 0xf0)",
    (2, 1): "#VPBLEND_8u16({0}, {1}, 0x0f)",
    (3, 0): "#VPALIGNR_128({0}, {1}, 8)",
}


def check(program: Program, vector_bits: int = 256) -> None:
    layout = program.layout
    fewest = vector_bits // 64
    if layout.word_bits != 32 or layout.lanes not in (fewest, 2 * fewest):
        unit = "AVX2" if vector_bits == 256 else "AVX"
        raise UnprintableError(
            f"{unit} has {fewest} or {2 * fewest} lanes of 32-bit words, not: {layout}"
        )
    owed = {each.result for each in program.body if each.op is Op.OWED_LOW_BITS}
    for instruction in program.body:
        if owed.intersection(x for x in instruction.operands if isinstance(x, Value)):
            raise UnprintableError("a value is used while its mask is still owed")
        if instruction.result.bits not in (32, vector_bits // layout.lanes):
            raise UnprintableError(f"{instruction.result.name} does not fit a lane")


def is_free(instruction: Instruction) -> bool:
    source, result = instruction.operands[0], instruction.result
    if instruction.op in (Op.OWED_LOW_BITS, Op.BARRIER):
        return True
    if not isinstance(source, Value) or source.place is not result.place:
        return False
    low_word = instruction.op is Op.LOW_BITS and set(instruction.amount.lanes) == {32}
    return (low_word or instruction.op is Op.COPY) and result.bits < source.bits


def statements(instruction: Instruction, variables: Variables, constants: Constants) -> list[str]:
    op, operands = instruction.op, list(instruction.operands)
    # Only the last operand can be in memory.
    if op in (Op.ADD, Op.MUL, Op.OR) and not _in_register(operands[0]):
        operands.reverse()
    size = _lane_size(instruction, constants.vector_bits)
    names = [
        variables.name(x) if isinstance(x, Value) else _constant(x, op, size, constants)
        for x in operands
    ]
    infix = _infix(instruction, size, constants)
    load = []
    if op is Op.COPY or _in_register(operands[0]):
        target = variables.assign(instruction.result)
    else:
        others = tuple(x for x in operands[1:] if isinstance(x, Value))
        target = variables.assign(instruction.result, keep=others)
        load, names[0] = [f"{target} = {names[0]};"], target
    if infix is None:
        return [*load, f"{target} = {_call(instruction, size, constants).format(*names)};"]
    operator, right = infix[0], infix[1] or names[1]
    if target == names[0]:
        return [*load, f"{target} {operator}= {right};"]
    return [f"{target} = {names[0]} {operator} {right};"]


def template(instruction: Instruction, constants: Constants) -> tuple[str, list[Value | str]]:
    """An expression with a gap for each operand, and those operands. A constant is its name."""
    op, size = instruction.op, _lane_size(instruction, constants.vector_bits)
    operands = [
        x if isinstance(x, Value) else _constant(x, op, size, constants)
        for x in instruction.operands
    ]
    infix = _infix(instruction, size, constants)
    if infix is None:
        return _call(instruction, size, constants), operands
    if op is Op.LOW_BITS:
        return "{} & {}", [*operands, infix[1]]
    return f"{{}} {infix[0]} {infix[1] or '{}'}", operands


def _in_register(operand: Operand) -> bool:
    return isinstance(operand, Value) and operand.place is Place.REGISTER


def _lane_size(instruction: Instruction, vector_bits: int) -> int:
    """The bits of each lane that the instruction works on."""
    op, result = instruction.op, instruction.result
    sizes = {x.bits for x in instruction.operands if isinstance(x, Value)}
    if op is Op.MUL:
        if sizes != {32} or 64 * len(result.ranges) != vector_bits:
            count = "four" if vector_bits == 256 else "two"
            raise UnprintableError(f"{result.name}: the multiplier takes {count} lanes of words")
        return 64
    size = max(sizes | {result.bits})
    if sizes - {size}:
        raise UnprintableError(f"{result.name}: the high half of a word's lane is not known")
    return size


def _constant(constant: Constant, op: Op, size: int, constants: Constants) -> str:
    bits = 32 if op is Op.MUL else size
    if not all(-(1 << (bits - 1)) <= x < 1 << bits for x in constant.lanes):
        raise UnprintableError(f"{constant.lanes} does not fit {bits} bits")
    lanes = [x % (1 << bits) for x in constant.lanes]
    return constants.refer(constant.name or spell("LANES", lanes), lanes)


def _infix(instruction: Instruction, size: int, constants: Constants) -> tuple[str, str] | None:
    """The operator, and its right side if that is not an operand."""
    shape, amount = f"{constants.vector_bits // size}u{size}", instruction.amount
    match instruction.op:
        case Op.ADD:
            return f"+{shape}", ""
        case Op.SUB:
            return f"-{shape}", ""
        case Op.OR:
            return "|", ""
        case Op.LOW_BITS:
            masks = [(1 << n) - 1 for n in amount.lanes]
            return "&", constants.refer(spell(f"MASK{len(masks)}", amount.lanes), masks)
        case Op.SHIFT_LEFT if amount.uniform:
            return f"<<{shape}", str(amount.value)
        case Op.SHIFT_RIGHT:
            # There is no signed 64-bit shift, but the low half of an unsigned one is the same.
            spare = size - instruction.result.bits
            if instruction.operands[0].bound.low < 0 and max(amount.lanes) > spare:
                raise UnprintableError(f"{instruction.result.name}: a shift of a negative value")
            return (f">>{shape}", str(amount.value)) if amount.uniform else None
    return None


def _call(instruction: Instruction, size: int, constants: Constants) -> str:
    """A template with a gap for each operand."""
    lanes, bits = instruction.amount.lanes, constants.vector_bits
    match instruction.op:
        case Op.COPY:
            return "{}"
        case Op.MUL:
            return f"#{_multiplier(instruction)}_{bits}({{}}, {{}})"
        case Op.PERMUTE if bits == 128 and lanes in _TWO_LANE_SHUFFLES:
            return next(text for key, text in _TWO_LANE_SHUFFLES.items() if key == lanes)
        case _ if bits == 128:
            raise UnprintableError(f"AVX has no {instruction.op.name} by {lanes}")
        case Op.SHIFT_RIGHT if size * len(lanes) == 256:
            widths = constants.refer(spell(f"SHIFT{len(lanes)}", lanes), lanes)
            return f"#VPSRLV_{len(lanes)}u{size}({{}}, {widths})"
        case Op.PERMUTE if lanes == (1, 0, 3, 2):
            return "#VPSHUFD_256({}, 0x4e)"
        case Op.PERMUTE if lanes in _TWO_SOURCE_SHUFFLES:
            return next(text for key, text in _TWO_SOURCE_SHUFFLES.items() if key == lanes)
        case Op.PERMUTE if [lane % 4 for lane in lanes] == [0, 1, 2, 3]:
            choice = sum(3 << 2 * i for i, lane in enumerate(lanes) if lane >= 4)
            return f"#VPBLEND_8u32({{}}, {{}}, {choice:#04x})"
    raise UnprintableError(f"AVX2 has no {instruction.op.name} by {lanes}")


def _multiplier(instruction: Instruction) -> str:
    bounds = [operand.bound for operand in instruction.operands]
    if all(bound.within(Interval.unsigned(32)) for bound in bounds):
        return "VPMULU"
    if all(bound.within(Interval.signed(32)) for bound in bounds):
        return "VPMUL"
    raise UnprintableError(f"{instruction.result.name}: a signed word times an unsigned one")
