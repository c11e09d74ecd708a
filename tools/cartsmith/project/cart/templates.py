"""Reads `templates`: Jinja2 files that make sources from data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import BOOLEAN, TEXT, TEXTS, Either, Key, Keys, read_value
from cartsmith.project.cart.entries import Entry
from cartsmith.project.cart.values import check_output, existing_file, read_glob
from cartsmith.project.files.future import ProjectFiles

TEMPLATE_SUFFIX = ".j2"

TEMPLATE_KEYS: Keys = {
    "template": Key(TEXT, "A Jinja2 file. items.c.j2 makes items.c.", required=True),
    "data": Key(
        Either(TEXT, TEXTS), "The YAML, JSON, CSV or TSV file that gives the template's variables."
    ),
    "output": Key(TEXT, "The result's name. With {stem} in it, `data` may be a pattern."),
    "loader": Key(TEXT, "A Python function that reads `data`, written as module:function."),
    "depends": Key(TEXTS, "Further files, folders or patterns whose change renders it again."),
    "host": Key(BOOLEAN, "Whether a generated .c file is part of the host library.", default=True),
}

_LOADER = re.compile(r"\w+(\.\w+)*:\w+")


@dataclass(frozen=True)
class Template:
    template: Path
    data: Path | None
    loader: str | None
    depends: tuple[Path, ...]
    host: bool
    line: int
    output: Path


class TemplateEntry(Entry):
    """With {stem} in its `output`, its `data` may be a pattern."""

    def __init__(self, node: Node, files: ProjectFiles) -> None:
        self._fields = node.fields(*TEMPLATE_KEYS)
        names = [files.path(self._fields["template"].text().strip()).stem]
        if self._fields["output"].present:
            names = [check_output(self._fields["output"], ["stem"])]
        has_many = self._fields["output"].present and "{stem}" in names[0]
        each = self._fields["data"].items() if has_many else []
        is_named = self._fields["template"].ok and self._fields["output"].ok
        super().__init__(node, each, names if is_named else [], files)

    def templates(self) -> Iterator[Template]:
        fields, files = self._fields, self.files
        template = existing_file(fields["template"], files)
        if fields["template"].ok and template.suffix.lower() != TEMPLATE_SUFFIX:
            cause = f"a template's name must end in {TEMPLATE_SUFFIX}"
            fields["template"].problem(cause, "table.c.j2 makes table.c")
        loader = fields["loader"].text().strip() if fields["loader"].present else None
        if loader is not None and fields["loader"].ok and not _LOADER.fullmatch(loader):
            fields["loader"].problem("a loader is written 'module:function'")
        data = None
        if fields["output"].ok and not self.each and (fields["data"].present or loader is not None):
            if files.glob(fields["data"].text().strip()).parts:
                hint = "give it an `output` such as 'levels/{stem}.c'"
                fields["data"].problem("a pattern needs an output for each file", hint)
            data = existing_file(fields["data"], files)
        globs = [read_glob(item, files) for item in fields["depends"].items(required=False)]
        depends = tuple(file for glob in globs for file in files.matching(glob))
        host = read_value(TEMPLATE_KEYS, fields, "host")
        for source, outputs in self.runs.items():
            for output in outputs:
                yield Template(
                    template, source or data, loader, depends, host, self.node.line, output
                )
