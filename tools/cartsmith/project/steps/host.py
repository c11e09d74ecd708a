"""The step that builds the portable C for this computer."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.engine.step import Step, failing_step
from cartsmith.project.code import HOST
from cartsmith.project.code.compile import outcome_of
from cartsmith.project.code.old_headers import compile_with_new_headers
from cartsmith.project.files.guess_includes import may_include
from cartsmith.project.plan import Plan
from cartsmith.project.steps import Provider, generators
from cartsmith.toolchain.compile.host import build_shared_library, host_compiler_identity
from cartsmith.toolchain.programs.dependencies import Compiled


def _steps(plan: Plan) -> Iterator[Step]:
    cart, host = plan.cart, plan.cart.host
    if host is None:
        error = CartsmithError(
            "there is no 'host' key, so no library to build",
            file=cart.file,
            hint="name the portable C, as in `host: {sources: [src/core]}`",
        )
        yield failing_step(HOST, error, feeds_rom=False)
        return
    made = [
        each.output for each in cart.templates if each.host and each.output not in cart.exclusions
    ]
    listed = dict.fromkeys([*(source.path for source in host.sources), *made])
    sources = [path for path in listed if path.suffix.lower() == ".c"]
    include = (*host.include, *plan.code.include)
    defines, flags = dict(plan.overridden(host.options.defines)), host.options.flags

    def compile_library(first: Sequence[Path]) -> Compiled:
        if not sources:
            raise CartsmithError("the host's 'sources' hold no C file", file=cart.file)
        forced = [word for header in first for word in ("-include", str(header))]
        return build_shared_library(
            sources, include, defines, plan.host_library, [*flags, *forced], root=cart.root
        )

    def settings() -> dict[str, object]:
        return {
            "the compiler": host_compiler_identity(),
            "its flags": flags,
            "the defines": defines,
            "the include folders": include,
            "the silenced checks": cart.silence,
        }

    yield Step(
        HOST,
        "",
        sources,
        [plan.host_library],
        settings,
        lambda: outcome_of(compile_with_new_headers(plan.code, compile_library)),
        after=generators(plan),
        may_read=may_include(plan.files, sources, include, flags),
        feeds_rom=False,
        version=plan.variant,
    )


PROVIDER = Provider(HOST, "build the portable C as a shared library, for tests", _steps)
