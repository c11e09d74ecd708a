"""Gathers every provider's steps into the graph of a build. A new provider is listed here."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from cartsmith.engine.step import Graph, Step
from cartsmith.project.plan import Plan
from cartsmith.project.steps import (
    Provider,
    aliases,
    assets,
    compile,
    host,
    link,
    rules,
    schemas,
    templates,
    tidy,
)
from cartsmith.project.tools import installed_tools

PROVIDERS = (
    tidy.PROVIDER,
    rules.PROVIDER,
    assets.PROVIDER,
    templates.PROVIDER,
    aliases.PROVIDER,
    compile.PROVIDER,
    compile.CLANGD_PROVIDER,
    schemas.PROVIDER,
    host.PROVIDER,
    link.PROVIDER,
)


def graph_of(plan: Plan, providers: Sequence[Provider]) -> Graph:
    steps = [step for provider in providers for step in provider.steps(plan)]
    _check_distinct(steps)
    cart, used = plan.cart, {step.group for step in steps}
    if cart.variants_generate:
        # Another variant's build may replace the generated files at any time, so all steps count.
        steps = [replace(step, remake=None) for step in steps]
    programs = sorted({command[0] for rule in cart.rules for command in rule.commands})
    return Graph(
        steps,
        {each.group: each.doc for each in providers if each.group in used or not each.is_optional},
        roms=list(plan.roms),
        generated=plan.generated_files,
        warnings=cart.warnings,
        silence=cart.silence,
        # A rule may run at every build, and its outputs are gone meanwhile.
        alone=cart.variants_generate or bool(cart.rules),
        planned_from=cache(lambda: plan.files.planned_from(plan.generated_files)),
        tools=partial(installed_tools, cart.root, cart.toolchain, programs),
    )


def _check_distinct(steps: Sequence[Step]) -> None:
    """Windows and macOS take names that differ only in case for one file."""
    placed = [step for step in steps if step.place]
    makers: dict[str, Step] = {}
    for step in placed:
        for output in step.outputs:
            if (other := makers.setdefault(str(output).lower(), step)) is not step:
                raise step.error(
                    f"the {other.group} {other.name} makes {output.name} too", "rename one of them"
                )
    folders = {name.rpartition(os.sep)[0]: step for name, step in makers.items()}
    for folder, step in folders.items():
        while folder:
            if maker := makers.get(folder):
                name = next(each.name for each in maker.outputs if str(each).lower() == folder)
                cause = f"{maker.task} makes the file {name}, where this needs a folder"
                raise step.error(cause, "rename one of them")
            folder = folder.rpartition(os.sep)[0]
