"""The step that writes a forwarding header for each of cart.yaml's `aliases`."""

from collections.abc import Iterator

from cartsmith.base.files.atomic import write_if_changed
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.plan import Plan
from cartsmith.project.steps import ALIASES, TIDY, Provider


def _steps(plan: Plan) -> Iterator[Step]:
    if plan.cart.aliases is None:
        return
    headers = plan.cart.aliases.headers

    def write() -> Outcome:
        for header, line in headers.items():
            write_if_changed(header, f"{line}\n")
        return Outcome()

    yield Step(ALIASES, "", (), list(headers), lambda: {"the aliases": headers}, write, [TIDY])


PROVIDER = Provider(ALIASES, "write the headers of `aliases`", _steps, is_optional=True)
