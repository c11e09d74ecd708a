"""Works out the sums of `$(( ))`, `let`, `expr` and `set /a`."""

import ast
import operator
import re
from collections.abc import Callable

from cartsmith.importer.model.commands import UnreadableError

_OPERATIONS: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: int(left / right),
    ast.Mod: lambda left, right: left - right * int(left / right),
    ast.LShift: lambda left, right: left << right % 64,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_ASSIGNMENT = re.compile(r"\s*([A-Za-z_]\w*)\s*(?:([-+*/%&|^]?)=(?!=)(.*)|([-+])\4\s*)", re.DOTALL)
_LARGEST = 1 << 63


def calculate(text: str, value_of: Callable[[str], str]) -> tuple[str, str]:
    """The name that it assigns to, if any, and the result."""

    def value(node: ast.expr) -> int:
        match node:
            case ast.Constant(int(number)):
                return number
            case ast.Name(name):
                return int(value_of(name).strip() or "0", 0)
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                if abs(result := _OPERATIONS[type(sign)](value(left), value(right))) < _LARGEST:
                    return int(result)
        raise ValueError

    name, formula = "", text
    if found := _ASSIGNMENT.fullmatch(text):
        name, sign, rest = found[1], found[2] or found[4], found[3] or "1"
        formula = f"{name} {sign} ({rest})" if sign else rest
    try:
        return name, str(value(ast.parse(formula.strip(), mode="eval").body))
    except (SyntaxError, ValueError, KeyError, ArithmeticError):
        raise UnreadableError(f"the sum `{text.strip()}` cannot be worked out") from None
