"""A step for each run of a rule."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from cartsmith.engine.step import Outcome, Step
from cartsmith.project.cart.rules import Rule
from cartsmith.project.files.guess_inputs import NamesInText
from cartsmith.project.files.layout import GENERATED_FOLDER
from cartsmith.project.generate.programs import Programs, programs_for
from cartsmith.project.plan import Plan
from cartsmith.project.steps import RULE, TIDY, Provider

_IN_GENERATED = re.compile(rf"{GENERATED_FOLDER}/([\w.-]+)")


def _steps(plan: Plan) -> Iterator[Step]:
    commands = [command for rule in plan.cart.rules for command in rule.commands]
    programs = cache(partial(programs_for, commands, plan.cart.root, plan.cart.toolchain))
    # The runs of one script share their guesses.
    shared: dict[tuple[Path, ...], NamesInText] = {}
    for rule in plan.cart.rules:
        code = tuple(file for file in rule.inputs if file.suffix == ".py")
        yield _step(plan, rule, programs, shared.setdefault(code, NamesInText(partial(list, code))))


def _asset_outputs_named(plan: Plan, rule: Rule) -> list[Path]:
    """Those were not known yet when cart.yaml was read."""
    names = _IN_GENERATED.findall(" ".join(map(" ".join, rule.commands)))
    files = (plan.generated / name for name in names)
    return [file for file in files if file in plan.generated_files and file not in rule.outputs]


def _step(plan: Plan, rule: Rule, programs: Callable[[], Programs], scripts: NamesInText) -> Step:
    def run() -> Outcome:
        from cartsmith.project.generate.rule_command import run_rule

        return run_rule(plan, rule, programs())

    return Step(
        RULE,
        rule.outputs[0].relative_to(plan.generated).as_posix(),
        [*dict.fromkeys([*rule.inputs, *_asset_outputs_named(plan, rule)])],
        rule.outputs,
        lambda: {
            "its command": (rule.commands, rule.lists_inputs),
            "its program": [programs().identity(command[0]) for command in rule.commands],
        },
        run,
        after=[TIDY],
        may_read=scripts.names,
        place=(plan.cart.file, rule.line),
    )


PROVIDER = Provider(RULE, "run the rules of cart.yaml", _steps, is_optional=True)
