"""Instructions on 64-bit general registers, most of which overwrite their first operand."""

from synth.ir import Constant, Instruction, Op, Operand, Place, Program, Value
from synth.jasmin.constants import Constants
from synth.jasmin.variables import UnprintableError, Variables

_IMMEDIATE_BITS = 31
_OPERATORS = {
    Op.ADD: "+",
    Op.OR: "+",
    Op.SUB: "-",
    Op.MUL: "*",
    Op.SHIFT_LEFT: "<<",
    Op.SHIFT_RIGHT: ">>",
    Op.LOW_BITS: "&",
}


def check(program: Program) -> None:
    if program.layout.word_bits != 64 or program.layout.signed:
        raise UnprintableError(f"scalar code has unsigned 64-bit words, not: {program.layout}")
    for instruction in program.body:
        if instruction.result.bits != 64:
            raise UnprintableError(f"{instruction.result.name} is not a 64-bit word")


def is_free(instruction: Instruction) -> bool:
    return instruction.op is Op.BARRIER


def statements(instruction: Instruction, variables: Variables, constants: Constants) -> list[str]:
    op, results = instruction.op, instruction.results
    names = [_operand(x, variables, constants) for x in instruction.operands]
    match op:
        case Op.COPY:
            return [f"{variables.assign(results[0])} = {names[0]};"]
        case Op.CLEAR:
            zero, carry, overflow = (variables.assign(value) for value in results)
            return [f"{overflow}, {carry}, _, _, _, {zero} = #set0();"]
        case Op.MUL_FULL:
            low, high = (variables.assign(value) for value in results)
            return [f"{high}, {low} = #MULX({names[0]}, {names[1]});"]
        case Op.SPLIT:
            return _split(instruction, names, variables)
    lines, target = _overwrite(results[0], instruction.operands, names[0], variables)
    if op is Op.ADD_CARRY:
        return [*lines, _add_with_carry(results[1], target, names[1:], variables)]
    if op is Op.SELECT:
        return [*lines, f"{target} = {names[1]} if {names[2]};"]
    if op not in _OPERATORS:
        raise UnprintableError(f"scalar code has no {op.name}")
    amount = instruction.amount.value
    if op is Op.LOW_BITS:
        names.append(_operand(Constant(((1 << amount) - 1,), f"LOW{amount}"), variables, constants))
    return [*lines, f"{target} {_OPERATORS[op]}= {names[1] if names[1:] else amount};"]


def without_mulx(instruction: Instruction, variables: Variables, constants: Constants) -> list[str]:
    """As `statements`, without BMI2 and ADX. MUL has fixed registers and sets flags."""
    if any(value.place is Place.OVERFLOW_FLAG for value in instruction.results):
        raise UnprintableError("a second chain of carries needs ADX")
    if instruction.op is not Op.MUL_FULL:
        return statements(instruction, variables, constants)
    if variables.in_use(Place.CARRY_FLAG):
        raise UnprintableError("a product overwrites the carry flag while it is needed")
    first, second = (_operand(x, variables, constants) for x in instruction.operands)
    low, high = (variables.assign(value) for value in instruction.results)
    variables.locals.update(rax=Place.REGISTER, rdx=Place.REGISTER)
    return [f"rax = {first};", f"rdx, rax = rax * {second};", f"{low} = rax;", f"{high} = rdx;"]


def _operand(operand: Operand, variables: Variables, constants: Constants) -> str:
    if isinstance(operand, Value):
        return variables.name(operand)
    if operand.value >> _IMMEDIATE_BITS:
        return constants.refer(operand.name or f"WORD_{operand.value:X}", operand.lanes)
    return str(operand.value) if operand.value < 1 << 20 else hex(operand.value)


def _overwrite(
    result: Value, operands: tuple[Operand, ...], first: str, variables: Variables
) -> tuple[list[str], str]:
    """A variable for `result`, and the code that puts the first operand there."""
    others = tuple(x for x in operands[1:] if isinstance(x, Value) and x is not operands[0])
    target = variables.assign(result, keep=others)
    return [] if target == first else [f"{target} = {first};"], target


def _add_with_carry(carry: Value, target: str, addends: list[str], variables: Variables) -> str:
    two_chains = carry.place is Place.OVERFLOW_FLAG or variables.in_use(Place.OVERFLOW_FLAG)
    flag = variables.assign(carry)
    if not two_chains:
        return f"{flag}, {target} += {' + '.join(addends)};"
    mnemonic = "ADOX" if carry.place is Place.OVERFLOW_FLAG else "ADCX"
    return f"{flag}, {target} = #{mnemonic}({target}, {', '.join(addends)});"


def _split(instruction: Instruction, names: list[str], variables: Variables) -> list[str]:
    (low, high), (word, *above) = instruction.results, instruction.operands
    if instruction.amount.value != 63:
        raise UnprintableError("a word can be split only at its top bit")
    lines: list[str] = []
    if above:
        lines, upper = _overwrite(high, (*above, word), names[1], variables)
        lines.append(f"_, _, _, _, _, {upper} = #SHLD({upper}, {names[0]}, 1);")
    flag = "_" if above else variables.assign(high)
    copy, lower = _overwrite(low, (word,), names[0], variables)
    return [*lines, *copy, f"{flag}, {lower} = #BTR({lower}, 63);"]
