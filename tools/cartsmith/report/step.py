"""The step that writes the report."""

from collections.abc import Iterator
from pathlib import Path

from cartsmith.base.files.atomic import write_if_changed
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.plan import Plan
from cartsmith.project.steps import Provider

REPORT = "report"


def report_file(plan: Plan) -> Path:
    return plan.build_dir / (f"report-{plan.variant}.html" if plan.variant else "report.html")


def _steps(plan: Plan) -> Iterator[Step]:
    output = report_file(plan)

    def write() -> Outcome:
        from cartsmith.emulator.fuzz.folder import FuzzFolder
        from cartsmith.report.page import render_page

        write_if_changed(output, render_page(plan))
        # The page quotes the sources, which may change and leave the ROM as it is.
        return Outcome(
            [FuzzFolder.of(plan.game()).results_file, *(each.path for each in plan.sources)]
        )

    inputs = [*plan.roms, plan.map_file, plan.result(".sym")]
    inputs += [file for job in plan.jobs for file in job.inputs]
    inputs += [source for job in plan.jobs for source in job.sources(plan.generated)]
    settings = {"the assets": plan.jobs, "the silenced checks": plan.cart.silence}
    yield Step(
        REPORT, "", inputs, [output], lambda: settings, write, feeds_rom=False, version=plan.variant
    )


PROVIDER = Provider(
    REPORT, "write build/report.html: memory maps, assets, screens and cycles", _steps
)
