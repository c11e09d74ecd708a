"""The providers of a build's steps. Each is a group of tasks in doit."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from cartsmith.engine.step import Step
from cartsmith.project.plan import Plan

TIDY, SCHEMAS = "_tidy", "_schemas"
RULE, ASSET, TEMPLATE, ALIASES = "rule", "asset", "template", "aliases"
COMPILE_COMMANDS = "compile_commands"


class Provider(NamedTuple):
    """`doc` is the line that `doit list` shows. An optional group needs steps to be a task."""

    group: str
    doc: str | None
    steps: Callable[[Plan], Iterable[Step]]
    is_optional: bool = False


def generators(plan: Plan) -> tuple[str, ...]:
    """What a compile waits for: which generated headers it includes is known only afterwards."""
    optional = {RULE: plan.cart.rules, ALIASES: plan.cart.aliases}
    return (TIDY, *(group for group, used in optional.items() if used), ASSET, TEMPLATE)
