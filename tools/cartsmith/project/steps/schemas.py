"""The step that writes the schemas for an editor. Like any step, it runs again after an upgrade."""

from collections.abc import Iterator

from cartsmith.base.files.atomic import write_if_changed
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.plan import Plan
from cartsmith.project.schemas import SCHEMA_FILES, schema_text
from cartsmith.project.steps import SCHEMAS, Provider


def _steps(plan: Plan) -> Iterator[Step]:
    outputs = {name: plan.build_dir / file for name, file in SCHEMA_FILES.items()}

    def write() -> Outcome:
        for name, output in outputs.items():
            write_if_changed(output, schema_text(name))
        return Outcome()

    yield Step(SCHEMAS, "", (), list(outputs.values()), lambda: {}, write, feeds_rom=False)


PROVIDER = Provider(SCHEMAS, None, _steps)
