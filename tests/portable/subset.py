"""Checks C text against the grammar and the rules of docs/c-subset.md."""

import posixpath
import re
from collections import ChainMap
from dataclasses import dataclass, field, replace
from functools import cache

from lark import Lark, Tree, UnexpectedInput

from tests.support import ROOT

BITS = {"uint8_t": 8, "uint32_t": 32, "uint64_t": 64, "__uint128_t": 128}
SCALAR, BUFFER = "scalar", "buffer"  # shapes other than the length of an array
PRIVATE_HEADERS = (
    *("kernels.h", "edwards_kernels.h", "field_kernels.h"),
    *("field_dispatch.h", "x25519_dispatch.h"),
)
STRUCTS = {
    "field": "rung_field",
    "hasher": "rung_sha512_state",
    "key": "rung_ed25519_key",
    "verifier": "rung_ed25519_verifier",
    "signer": "rung_ed25519_signer",
}


class RefusedError(Exception):
    pass


def require(condition, message):
    if not condition:
        raise RefusedError(message)


@dataclass
class Variable:
    type: str
    shape: int | str
    const: bool
    local: bool = field(default=False, compare=False)
    public: bool = field(default=False, compare=False)
    always_hidden: bool = field(default=True, compare=False)


@dataclass
class Signature:
    result: str
    parameters: list[Variable]
    external: bool


@cache
def parser():
    page = (ROOT / "docs/c-subset.md").read_text()
    (grammar,) = re.findall(r"```lark\n(.*?)```", page, re.DOTALL)
    return Lark(grammar, parser="lalr", lexer="basic", start=["file", "parameters"])


def parse(text, start):
    try:
        return parser().parse(text, start=start)
    except UnexpectedInput as error:
        raise RefusedError(f"syntax: {error}") from error


def prototype(name, *headers):
    text = "".join(path.read_text() for path in ROOT.glob("lib/*.h") if path.name in headers)
    found = re.search(rf"^(?:RUNG_API )?(void|int|size_t) {name}\((.*?)\);", text, re.DOTALL | re.M)
    require(found, f"{name} is not declared")
    parameters = map(parameter, parse(found[2], "parameters").children)
    return Signature(found[1], [variable for _, variable in parameters], external=True)


@cache
def members(struct):
    """The shape of each member of a struct of rung.h."""
    header = (ROOT / "lib/rung.h").read_text()
    (body,) = re.findall(rf"typedef struct {struct} {{(.*?)}}", header, re.DOTALL)
    found = re.findall(r"(\w+)(?:\[(\d+)\])?[,;]", body)
    return {name: int(length) if length else SCALAR for name, length in found}


def parameter(tree):
    if tree.data == "size_parameter":
        return tree.children[0], Variable("size_t", SCALAR, const=True, public=True)
    if tree.data == "void_parameter":
        return tree.children[1], Variable("void", BUFFER, bool(tree.children[0]))
    if tree.data == "struct_parameter":
        const, struct, name = tree.children
        require(STRUCTS[spelling(name)] == spelling(struct), "a struct has another's name")
        return spelling(name), Variable(spelling(struct), BUFFER, bool(const))
    const, word, name, *length = tree.children
    if tree.data == "word_parameter":
        return name, Variable(spelling(word), SCALAR, const=True)
    return name, Variable(spelling(word), number(*length) if length else BUFFER, bool(const))


def spelling(tree):
    """The one token under a `word`, `result`, `assignment` or the like."""
    (child,) = tree.children
    return spelling(child) if isinstance(child, Tree) else str(child)


def number(token):
    value = int(token, 0)
    require(value < 2 ** (64 if token.startswith("0x") else 31), f"{token} is too large")
    return value


def expect(wanted, actual):
    """A type is a string, and a number stands for itself."""
    if isinstance(actual, int):
        require(actual < 2 ** BITS.get(wanted, 31), f"{actual} does not fit {wanted}")
    else:
        require(actual == wanted, f"implicit conversion from {actual} to {wanted}")


def operate(left, operator, right):
    result = right if isinstance(left, int) and operator not in ("<<", ">>") else left
    require(isinstance(result, str), f"only numbers under {operator}")
    require(result != "uint8_t", f"uint8_t is promoted under {operator}")
    require(result != "size_t" or operator in ("+", "-", "*", ">>"), f"size_t has no {operator}")
    if operator in ("<<", ">>"):
        known = isinstance(right, int) and right < BITS.get(result, 32)
        require(known or (operator, right) == (">>", "size_t"), "bad shift distance")
    else:
        expect(result, left)
        expect(result, right)
    return result


def initialize(variable, values):
    require(0 < len(values) <= variable.shape, "too many initializers")
    for token in values:
        expect(variable.type, number(token))


def expanded(text):
    """With the number in place of each name that is defined as one."""
    for line, name, value in re.findall(r"^(#define ([A-Z]\w+) (\w+))$", text, re.MULTILINE):
        before, after = text.split(line + "\n", 1)
        text = before + line + "\n" + re.sub(rf"\b{name}\b", value, after)
    return text


def check(sources):
    """Checks files, given as {path: text}, and returns the names that they define."""
    defined = set()

    @cache
    def definitions(path):
        require(path in sources, f"{path} is not in the subset")
        text = expanded(sources[path])
        require(text.isascii() and "\\" not in text and "?" not in text, "forbidden characters")
        tree = parse(text, "file")
        # The grammar puts the directive, if any, before all definitions.
        wide = any(token.type == "_IF_PORTABLE64" for token in parser().lex(text))
        require(wide or not any(tree.scan_values(lambda x: x == "__uint128_t")), "unguarded 128")
        scope = {}
        for item in tree.children:
            if item.data == "define":
                continue
            if item.data == "include":
                target = item.children[0].split('"')[1]
                if target != "prelude.h":
                    folder = posixpath.dirname(path)
                    scope |= definitions(posixpath.normpath(posixpath.join(folder, target)))
                continue
            name, meaning = table(item) if item.data == "table" else Body(scope).function(item)
            require(name not in defined, f"{name} is defined twice")
            defined.add(str(name))
            scope[name] = meaning
        return scope

    for path in sources:
        definitions(path)
    return defined


def table(tree):
    word, name, length, values = tree.children
    variable = Variable(spelling(word), number(length), const=True)
    initialize(variable, values.children)
    return name, variable


class Body:
    """Checks one function. `visit` calls the method that is named after a node of the tree."""

    def __init__(self, file_scope):
        self.scope = ChainMap({}, file_scope)
        self.result = None
        self.masks = []
        self.depth = 0
        self.unwiped = set()

    def visit(self, tree):
        return getattr(self, f"on_{tree.data}")(*tree.children)

    def function(self, tree):
        linkage, result, name, parameters, statements, last = tree.children
        self.result = spelling(result)
        named = [parameter(each) for each in parameters.children]
        signature = Signature(self.result, [each for _, each in named], not linkage.children)
        if signature.external:
            require(signature == prototype(name, "rung.h", *PRIVATE_HEADERS), "prototype differs")
        for parameter_name, variable in named:
            variable.public |= signature.external and variable.shape == SCALAR
            self.declare(parameter_name, variable)

        self.visit(statements)
        require(last or self.result == "void", "missing return")
        if last:
            self.visit(last)
        for statement in reversed(statements.children):
            if statement.data != "wipe":
                break
            self.unwiped.discard(statement.children[0])
        require(not self.unwiped, f"not wiped at the end: {' '.join(sorted(self.unwiped))}")
        require(all(mask.always_hidden for mask in self.masks), "a mask misses its barrier")
        return name, signature

    def declare(self, name, variable):
        require(name not in self.scope, f"{name} hides another name")
        self.scope[name] = variable

    def variable(self, name):
        require(isinstance(self.scope.get(name), Variable), f"{name} is not declared")
        return self.scope[name]

    def block(self, statements, **variables):
        self.scope, self.depth = self.scope.new_child(), self.depth + 1
        for name, variable in variables.items():
            self.declare(name, variable)
        self.visit(statements)
        self.scope, self.depth = self.scope.parents, self.depth - 1

    # Statements. One that assigns to a variable returns its name.

    def on_statements(self, *statements):
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            assigned = self.visit(statement)
            if assigned and following != Tree("barrier", [assigned]):
                self.variable(assigned).always_hidden = False

    def on_variable(self, const, word, name, value):
        expect(spelling(word), self.visit(value))
        self.declare(name, Variable(spelling(word), SCALAR, bool(const), local=True))
        return name

    def on_size(self, _const, name, value):
        expect("size_t", self.visit(value))
        self.declare(name, Variable("size_t", SCALAR, const=True, public=True))

    def on_public_byte(self, _const, name, place):
        require(
            place.data == "member" or place.children[1], "only a byte in memory is declassified"
        )
        expect("uint8_t", self.visit(place))
        self.declare(name, Variable("size_t", SCALAR, const=True, public=True))

    def on_unused(self, name):
        self.variable(name)

    def on_array(self, const, word, name, length, values):
        require(self.depth == 0, "an array in an inner block")
        variable = Variable(spelling(word), number(length), bool(const), local=True)
        if values:
            initialize(variable, values.children)
        self.declare(name, variable)
        self.unwiped.add(name)

    def on_bytes(self, word, name, buffer):
        expect("uint8_t", spelling(word))
        expect("void", self.variable(buffer).type)
        self.declare(name, Variable("uint8_t", BUFFER, const=False))

    def on_assign(self, place, assignment, value):
        name = spelling(place.children[0]) if place.data == "member" else place.children[0]
        operator = spelling(assignment).removesuffix("=")
        require(not self.variable(name).const, f"{name} is read-only")
        if operator:
            self.on_chain(place, operator, value)
        else:
            expect(self.visit(place), self.visit(value))
        return name

    def on_procedure(self, call):
        require(self.visit(call) == "void", "a result is dropped")

    def on_loop(self, name, start, tested, end, stepped, statements):
        require(name == tested == stepped, "a loop has one counter")
        expect("size_t", number(start))
        expect("size_t", self.visit(end))
        self.block(statements, **{name: Variable("size_t", SCALAR, const=True, public=True)})

    def on_branch(self, name, value, statements):
        require(self.variable(name).public, f"{name} may be secret")
        operate(self.variable(name).type, "-", number(value))
        self.block(statements)

    def on_barrier(self, name):
        variable = self.variable(name)
        words = [Variable(word, SCALAR, const=False) for word in ("uint32_t", "uint64_t")]
        require(variable in words, f"the barrier cannot take {name}")

    def on_wipe(self, name):
        variable = self.variable(name)
        require(variable.local and not variable.const, f"the wipe cannot take {name}")

    def on_return_word(self, value):
        require(self.result in (*BITS, "size_t"), "wrong kind of return")
        expect(self.result, self.visit(value))

    def on_return_ok(self):
        require(self.result == "int", "wrong kind of return")

    def on_return_errors(self, *errors):
        self.on_return_ok()
        for error in errors:
            name, mask, _ = error.children
            require(number(mask) == 1, "wrong kind of return")
            self.on_place(name, None)

    # Expressions. Each returns its type, or its value if it is a number.

    def on_call(self, name, *arguments):
        headers = ("rung.h",) if name == "rung_wipe" else PRIVATE_HEADERS
        callee = self.scope.get(name) or prototype(name, *headers)
        require(isinstance(callee, Signature), f"{name} is not a function")
        require(len(arguments) == len(callee.parameters), "wrong number of arguments")
        for wanted, argument in zip(callee.parameters, arguments, strict=True):
            if wanted.shape == SCALAR:
                expect(wanted.type, self.visit(argument))
                public_word = callee.external and wanted.type != "size_t"
                require(argument.data == "number" or not public_word, "an argument may be secret")
            else:
                self.pass_array(wanted, argument)
        return callee.result

    def pointer(self, argument):
        """The array that an argument points into, and the offset as far as it is known."""
        match argument:
            case Tree(data="as_bytes", children=[_, word, inner]):
                given, offset = self.pointer(inner)
                require(given.type in ("void", *STRUCTS.values()), "only untyped memory is cast")
                expect("uint8_t", spelling(word))
                return replace(given, type="uint8_t"), offset
            case Tree(data="sum", children=[base, "+", index]):
                offset = self.visit(index)
                expect("size_t", offset)
                return self.pointer(base)[0], offset if isinstance(offset, int) else 0
            case Tree(data="struct", children=[name]):
                return self.variable(spelling(name)), 0
            case Tree(data="member", children=[struct, name]):
                return self.member(struct, name), 0
        require(argument.data == "place" and not argument.children[1], "not an array")
        return self.variable(argument.children[0]), 0

    def pass_array(self, wanted, argument):
        given, offset = self.pointer(argument)
        require(given.shape != SCALAR, "not an array")
        if wanted.type != "void":
            expect(wanted.type, "uint8_t" if given.type == "void" else given.type)
        require(wanted.const or not given.const, "const is dropped")
        if given.shape != BUFFER:
            needed = 0 if wanted.shape == BUFFER else wanted.shape
            require(offset + needed <= given.shape, "an array is too short")

    def on_chain(self, first, *rest):
        result = self.visit(first)
        for operator, operand in zip(rest[::2], rest[1::2], strict=True):
            result = operate(result, operator, self.visit(operand))
            if operator == "&" and operand.data != "number":
                mask = self.variable(operand.children[0]) if operand.data == "place" else None
                require(mask and mask.local and mask.shape == SCALAR, "& needs a number or a mask")
                self.masks.append(mask)
        return result

    on_sum = on_product = on_chain

    def on_number(self, token):
        return number(token)

    def on_cast(self, word, operand):
        require(self.visit(operand) in (*BITS, "size_t"), "a cast takes a word")
        return spelling(word)

    def on_minimum(self, left, right):
        expect("size_t", operate(self.visit(left), "-", self.visit(right)))
        return "size_t"

    on_less = on_minimum

    def on_size_max(self):
        return "size_t"

    def on_struct_size(self, _struct):
        return "size_t"

    def on_not_null(self, name):
        expect("void", self.variable(name).type)
        return "size_t"

    def on_struct(self, *_):
        raise RefusedError("a pointer is not a value")

    on_as_bytes = on_struct

    def member(self, struct, name):
        owner = self.variable(spelling(struct))
        require(name in members(owner.type), f"{name} is not a member")
        return Variable("uint8_t", members(owner.type)[name], owner.const)

    def on_member(self, struct, name):
        require(self.member(struct, name).shape == SCALAR, f"{name} is not a byte")
        return "uint8_t"

    def on_complement(self, operand):
        return operate(self.visit(operand), "~", 0)

    def on_place(self, name, index):
        variable = self.variable(name)
        require(variable.type != "void", f"{name} has no type")
        require((variable.shape == SCALAR) == (index is None), f"{name}: bad use of an array")
        if index:
            at = self.visit(index)
            expect("size_t", at)
            known = isinstance(at, int) and variable.shape != BUFFER
            require(not known or at < variable.shape, "an index is out of range")
        return variable.type
