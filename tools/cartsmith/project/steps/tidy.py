"""Removes generated files that no step makes any more, since #include would still find them."""

from collections.abc import Iterator

from cartsmith.engine.state.clean import remove_unwanted
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.plan import Plan
from cartsmith.project.steps import TIDY, Provider


def _steps(plan: Plan) -> Iterator[Step]:
    cart = plan.cart
    declared = [
        *(source.path for source in (*cart.sources, *(cart.host.sources if cart.host else ()))),
        *(file for job in plan.jobs for file in job.inputs),
        *(file for rule in cart.rules for file in rule.inputs),
        *(file for each in cart.templates for file in (each.template, each.data, *each.depends)),
    ]
    wanted = {*plan.generated_files, *(job.error_picture(plan.generated) for job in plan.jobs)}
    wanted.update(each.ids_file(plan.generated) for job in plan.jobs for each in job.linked)
    lead = str(plan.generated)
    wanted.update(file for file in declared if file and str(file).startswith(lead))

    def tidy() -> Outcome:
        remove_unwanted(plan.build_dir, plan.generated, wanted)
        return Outcome()

    settings = {"the generated files": sorted(map(str, wanted))}
    yield Step(TIDY, "", (), (), lambda: settings, tidy, feeds_rom=False)


PROVIDER = Provider(TIDY, None, _steps)
