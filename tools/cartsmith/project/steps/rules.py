"""A step for each run of a rule."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from cartsmith.base.files.paths import name_inside
from cartsmith.engine.step import Step
from cartsmith.project.cart.rules import Rule
from cartsmith.project.files.guess_inputs import NamesInText
from cartsmith.project.files.layout import GENERATED_FOLDER
from cartsmith.project.generate.programs import programs_for
from cartsmith.project.plan import Plan
from cartsmith.project.steps import RULE, TIDY, Provider

if TYPE_CHECKING:
    from cartsmith.project.generate.rule_command import RuleRunner

_IN_GENERATED = re.compile(rf"{GENERATED_FOLDER}/([\w.-]+)")


def _steps(plan: Plan) -> Iterator[Step]:
    @cache
    def runner() -> "RuleRunner":
        from cartsmith.project.generate.rule_command import RuleRunner

        return RuleRunner(plan, programs())

    commands = [command for rule in plan.cart.rules for command in rule.commands]
    programs = cache(partial(programs_for, commands, plan.cart.root, plan.cart.toolchain))
    identity = cache(lambda word: programs().identity(word))
    # The runs of one script share their guesses.
    guesses = cache(lambda *scripts: NamesInText(partial(list, scripts)).names)
    # These were not known yet when cart.yaml was read.
    others = (file for file in plan.generated_files if file not in plan.files.outputs)
    late = {name_inside(plan.generated, file): file for file in others}

    def step(rule: Rule) -> Step:
        words = " ".join(map(" ".join, rule.commands)) if late else ""
        named = [late[name] for name in _IN_GENERATED.findall(words) if name in late]
        return Step(
            RULE,
            name_inside(plan.generated, rule.outputs[0]),
            [*dict.fromkeys([*rule.inputs, *named])] if named else rule.inputs,
            rule.outputs,
            lambda: {
                "its command": (rule.commands, rule.lists_inputs),
                "its program": [identity(command[0]) for command in rule.commands],
            },
            lambda: runner().run(rule),
            after=(TIDY,),
            may_read=guesses(*[file for file in rule.inputs if str(file).endswith(".py")]),
            place=(plan.cart.file, rule.line),
        )

    return map(step, plan.cart.rules)


PROVIDER = Provider(RULE, "run the rules of cart.yaml", _steps, is_optional=True)
