"""`cartsmith import`: writes cart.yaml from a project's Makefile or build script."""

import argparse
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem, report
from cartsmith.cli.shared.fresh_files import as_typed, check_clear, write_all
from cartsmith.importer import import_project
from cartsmith.importer.model.notes import sentences
from cartsmith.project.files.layout import CART_FILES
from cartsmith.project.schemas import schema_comment

_IN_THE_WAY = "move it away to import again"


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="cartsmith import",
        description="Write cart.yaml, and assets.yaml if need be, from what the project's own "
        "build would run. Overwrites nothing. make's dry run still runs any $(shell ...).",
    )
    parser.add_argument("dir", type=Path, nargs="?", default=Path(), metavar="DIR")
    parser.add_argument(
        "--from",
        dest="build",
        nargs="+",
        default=[],
        metavar=("FILE", "WORD"),
        help="the build file, counted from DIR, then any goals and NAME=VALUE words for it",
    )
    arguments = parser.parse_args(argv)
    folder, root = arguments.dir, arguments.dir.resolve()
    file = root / arguments.build[0] if arguments.build else None
    if not root.is_dir():
        raise CartsmithError("there is no such folder", file=folder)
    if file and not file.is_file():
        raise CartsmithError("there is no such file", file=file)
    check_clear(root, filter(Path.exists, (root / name for name in CART_FILES)), _IN_THE_WAY)

    imported = import_project(root, file, arguments.build[1:])
    files = {
        root / name: _with_schema(Path(name), text).encode()
        for name, text in imported.files.items()
    }
    check_clear(root, files, _IN_THE_WAY)
    write_all(files)

    print(f"Wrote {' and '.join(reversed(imported.files))} from {imported.source}.")
    for line in sentences(imported.notes.needless):
        print(f"  {line}", flush=True)
    for line in sentences(imported.notes.warnings):
        report(Problem.warning(line))
    print(f"Next: cartsmith build{'' if folder == Path() else f' {as_typed(folder)}'}")
    return 0


def _with_schema(file: Path, text: str) -> str:
    return schema_comment(file.stem) + text if file.suffix == ".yaml" else text
