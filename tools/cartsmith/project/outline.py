"""Lets `doit` see that there is nothing to do without reading any YAML or making a plan.

Importing and planning take as long as doit's own start. So a finished build leaves an outline:
the names of its steps, and everything that it looked at. If any of that differs, the outline is
ignored and the steps' own records decide.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.project.records import (
    RECORDS_FOLDER,
    digest_file,
    modified_since,
    own_code,
    read_checked,
    write_checked,
)
from cartsmith.project.sources import BUILD_FOLDER, CART_FILES, sources_in
from cartsmith.toolchain.find import installed_toolchain

if TYPE_CHECKING:
    from cartsmith.project.builder import Builder

_FILE = Path(BUILD_FOLDER, RECORDS_FOLDER, "outline")


class Outline(NamedTuple):
    """`steps` holds each one's group, name and outputs; the dicts of files hold digests."""

    root: str
    profile: str
    toolchain: str
    settings_files: dict[str, str]
    folders: dict[str, list[str]]
    include: list[str]
    files: dict[str, str]
    steps: list[tuple[str, str, list[str]]]
    closing_lines: str

    def roms_are_current(self) -> bool:
        with suppress(CartsmithError, OSError):
            toolchain = installed_toolchain()
            if toolchain is not None and toolchain.identity == self.toolchain:
                return _unchanged(self.files)
        return False


def load_outline(root: Path, profile: str) -> Outline | None:
    """The last build's outline, if planning again would give the same steps."""
    try:
        outline = Outline(**read_checked(root / _FILE))
    except TypeError:
        return None
    same = (
        (outline.root, outline.profile) == (str(root), profile)
        and _unchanged(outline.settings_files)
        and all(Path(folder).is_dir() for folder in (*outline.include, *outline.folders))
        and all(
            sources_in(Path(folder), [root / BUILD_FOLDER]) == files
            for folder, files in outline.folders.items()
        )
    )
    return outline if same else None


def save_outline(builder: Builder, planned_at: int) -> None:
    """Does nothing if a file was saved during the build, which may have missed the change."""
    plan, root = builder.plan, builder.plan.cart.root
    files = [str(root / name) for name in CART_FILES]
    files += [str(plan.cart.assets)] if plan.cart.assets else []
    settings_files = {file: digest_file(file) for file in files}
    settings_files |= own_code()
    if not builder.roms_are_settled() or any(
        modified_since(file, planned_at) for file in settings_files
    ):
        return
    outline = Outline(
        root=str(root),
        profile=plan.profile,
        toolchain=plan.compiler.identity,
        settings_files=settings_files,
        folders={str(folder): files for folder, files in plan.listings.items()},
        include=[str(folder) for folder in plan.cart.include],
        files=dict(builder.digests),
        steps=[step.outline(root) for step in plan.steps],
        closing_lines=builder.closing_lines(),
    )
    write_checked(root / _FILE, outline._asdict())


def _unchanged(files: dict[str, str]) -> bool:
    return all(digest_file(file) == digest for file, digest in files.items())
