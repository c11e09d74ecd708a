"""A step for each template and data file."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cartsmith.base.files.atomic import write_if_changed
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.cart.templates import Template
from cartsmith.project.files.guess_inputs import NamesInText
from cartsmith.project.plan import Plan
from cartsmith.project.steps import TEMPLATE, TIDY, Provider


def _steps(plan: Plan) -> Iterator[Step]:
    # The runs of one entry share their guesses.
    shared: dict[object, NamesInText] = {}
    for template in plan.cart.templates:
        entry = template.line, template.template, template.loader
        named = shared.setdefault(entry, NamesInText(partial(_texts, plan, template)))
        yield _step(plan, template, named)


def _texts(plan: Plan, template: Template) -> list[Path]:
    """Where the name of a file that it reads may be spelt."""
    module = plan.cart.root.joinpath(*str(template.loader).partition(":")[0].split("."))
    code = [module.with_suffix(".py"), *sorted(module.glob("*.py"))] if template.loader else []
    return [template.template, *filter(None, [template.data]), *code]


def _step(plan: Plan, template: Template, named: NamesInText) -> Step:
    name = template.output.relative_to(plan.generated).as_posix()
    inputs = (template.template, *filter(None, [template.data]), *template.depends)

    def generate() -> Outcome:
        from cartsmith.project.generate.rendering import render

        text, outcome = render(plan, template, name)
        write_if_changed(template.output, text)
        return outcome

    return Step(
        TEMPLATE,
        name,
        inputs,
        [template.output],
        lambda: {"its loader": template.loader and (template.loader, sys.prefix)},
        generate,
        after=[TIDY],
        may_read=named.might_be_opened if template.loader else named.names,
        place=(plan.cart.file, template.line),
    )


PROVIDER = Provider(TEMPLATE, "render the templates", _steps)
