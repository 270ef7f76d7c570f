"""Fits a long vector program into the registers. Its parameters and results are on the stack.

A choice between a vector and its two lanes exchanged is one VPSHUFB, so the value that chooses
must be held as the order of bytes for that.
"""

from synth.ir import Instruction, Op, Place, Program, Value
from synth.jasmin import avx2
from synth.jasmin.constants import Constants
from synth.jasmin.registers import Allocated, Vector, allocate
from synth.jasmin.variables import UnprintableError, cell


def fit(program: Program, constants: Constants) -> Allocated:
    """A result is a copy to the stack, and is stored as soon as what it copies is computed."""
    vectors: dict[Value | str, Vector] = {}
    for array in program.parameters:
        for index, value in enumerate(array.values):
            vectors[value] = Vector(cell(array, index), in_memory=True)
    makers = {instruction.result: instruction for instruction in program.body}
    homes = {
        makers[value].operands[0]: cell(array, index)
        for array in program.results
        for index, value in enumerate(array.values)
    }
    order = []
    for instruction in program.body:
        op, result = instruction.op, instruction.result
        if result.place is Place.STACK:
            continue
        if op is Op.SELECT:
            form, operands = _exchange(instruction, makers, constants)
        elif avx2.is_free(instruction) and isinstance(source := instruction.operands[0], Value):
            vectors[result] = vectors[source]
            continue
        else:
            form, operands = avx2.template(instruction, constants)
        for name in operands:
            if isinstance(name, str):
                vectors.setdefault(name, Vector(name, in_memory=True))
        vectors[result] = Vector(
            form,
            tuple(vectors[x] for x in operands),
            commutes=op in (Op.ADD, Op.MUL),
            reads_memory=op not in (Op.SHIFT_LEFT, Op.SHIFT_RIGHT),
            home=homes.pop(result, ""),
        )
        order.append(vectors[result])
    if homes:
        raise UnprintableError(f"no instruction computes {', '.join(homes.values())}")
    _require_read_first(order)
    return allocate(order, [])


def _exchange(
    choice: Instruction, makers: dict[Value, Instruction], constants: Constants
) -> tuple[str, list[Value | str]]:
    match choice.operands:
        case Value() as kept, Value() as exchanged, Value() as order if exchanged in makers:
            maker = makers[exchanged]
            if (maker.op, maker.operands, maker.amount.lanes) == (Op.PERMUTE, (kept,), (1, 0)):
                return f"#VPSHUFB_{constants.vector_bits}({{}}, {{}})", [kept, order]
    raise UnprintableError(f"{choice.result.name}: the only choice is to exchange two lanes")


def _require_read_first(order: list[Vector]) -> None:
    written = set()
    for vector in order:
        for operand in vector.operands:
            if operand.in_memory and operand.form in written:
                raise UnprintableError(f"{operand.form} is overwritten while it is needed")
        written.add(vector.home)
