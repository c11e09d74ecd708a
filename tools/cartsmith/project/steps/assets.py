"""A step for each job of assets.yaml."""

from collections.abc import Iterator

from cartsmith import assets
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.plan import Plan
from cartsmith.project.steps import ASSET, TIDY, Provider


def _steps(plan: Plan) -> Iterator[Step]:
    return (_step(plan, job) for job in plan.jobs)


def _step(plan: Plan, job: assets.AssetJob) -> Step:
    sgb = any(header.sgb for header in plan.cart.headers)

    def convert() -> Outcome:
        converted = assets.write_asset(
            job, plan.generated, dmg=plan.runs_on_dmg, cgb=plan.has_color, sgb=sgb
        )
        return Outcome(
            read=[file for each in converted for file in each.read],
            warnings=[warning for each in converted for warning in each.warnings],
        )

    return Step(
        ASSET,
        job.name,
        job.inputs,
        job.outputs(plan.generated),
        lambda: {
            "its entry in assets.yaml": job,
            "the targets": (plan.runs_on_dmg, plan.has_color, sgb),
        },
        convert,
        after=[TIDY],
        byproducts=[job.error_picture(plan.generated)],
        place=(plan.cart.assets or plan.cart.file, job.assets[0].line),
    )


PROVIDER = Provider(ASSET, "convert the assets", _steps)
