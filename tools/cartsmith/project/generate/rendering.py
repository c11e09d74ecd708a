"""Renders a Jinja2 template from a YAML or CSV file, and finds out which files that took."""

import os
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import jinja2

from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.base.text import csvfile, yamlfile
from cartsmith.base.text.textfile import read_text
from cartsmith.engine.step import Outcome
from cartsmith.project.cart.templates import Template
from cartsmith.project.generate.loaders import run_loader
from cartsmith.project.plan import Plan

# '?' could start a trigraph; '*' could open or close a comment around the literal.
_UNSAFE_IN_C = b'"\\?*'


def c_string(value: object) -> str:
    """A quoted C literal that holds the text's UTF-8 bytes."""
    # Three octal digits end an escape; a hex escape would swallow the letters after it.
    pieces = (
        chr(byte) if ord(" ") <= byte <= ord("~") and byte not in _UNSAFE_IN_C else f"\\{byte:03o}"
        for byte in _bytes_of(value)
    )
    return f'"{"".join(pieces)}"'


def asm_string(value: object) -> str:
    """The operand of a `.db` that holds the text's UTF-8 bytes and a closing zero."""
    return ", ".join(f"0x{byte:02X}" for byte in _bytes_of(value) + b"\0")


def _bytes_of(value: object) -> bytes:
    if value is None or isinstance(value, list | dict):
        raise TypeError(f"text is needed here, not {'an empty value' if value is None else value}")
    return (value.text if isinstance(value, csvfile.WholeNumber) else str(value)).encode()


def _printed(value: object) -> object:
    """`#if` would take a bare `True` for 0, without a word."""
    return int(value) if isinstance(value, bool) else value


def render(plan: Plan, template: Template, output: str) -> tuple[str, Outcome]:
    """The text, and what the loader and the template's includes read."""
    files = _Files((template.template.parent, plan.cart.root))
    fill_in = partial(_fill_in, template, files, output)
    if template.loader is not None:
        text, outcome = run_loader(plan.cart, template, plan.build_dir, fill_in)
    else:
        text, outcome = fill_in(_context(template)), Outcome()
    return text, outcome._replace(read=[*outcome.read, *sorted(files.tried)])


def _fill_in(
    template: Template, files: "_Files", output: str, context: Mapping[str, object]
) -> str:
    environment = _Environment(
        loader=files,
        undefined=jinja2.StrictUndefined,
        finalize=_printed,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(c_string=c_string, asm_string=asm_string)
    try:
        return environment.get_template(template.template.name).render(
            {"output": output, **context}
        )
    except CartsmithError:
        raise
    except jinja2.TemplateSyntaxError as error:
        raise CartsmithError(str(error.message), file=error.filename, line=error.lineno) from error
    except Exception as error:
        raise _template_error(error, template, files.tried) from error


def _context(template: Template) -> Mapping[str, object]:
    if template.data is None:
        return {}
    data = _read_data(template.data)
    return {"data": data, **(data if isinstance(data, dict) else {})}


def _read_data(path: Path) -> object:
    suffix = path.suffix.lower()
    if suffix in csvfile.SUFFIXES:
        return csvfile.read_rows(path)
    if suffix in (".yaml", ".yml"):
        return yamlfile.read_data(path)
    hint = "`data` is YAML, JSON, .csv or .tsv: give the template a `loader` for any other file"
    try:
        data = yamlfile.read_data(path)
    except CartsmithError as error:
        read_as = Problem("the file was read as YAML", path, hint=hint)
        raise CartsmithError([*error.problems, read_as]) from error
    # Nearly any text is valid YAML: one string, with its lines joined.
    if isinstance(data, str):
        raise CartsmithError("the file has no YAML keys or list", file=path, hint=hint)
    return data


def _template_error(error: Exception, template: Template, files: set[Path]) -> CartsmithError:
    """Jinja2 puts the template's own lines into the traceback; the last is the culprit."""
    file, line = template.template, None
    for frame, number in traceback.walk_tb(error.__traceback__):
        if Path(frame.f_code.co_filename) in files:
            file, line = Path(frame.f_code.co_filename), number
    cause, hint = str(error), None
    if isinstance(error, jinja2.TemplateNotFound):
        cause = f"there is no template '{error.name}' beside this one, nor in the project's root"
    elif isinstance(error, jinja2.UndefinedError) and template.data is not None:
        hint = f"check the name against {display_path(template.data)}"
    return CartsmithError(cause, file=file, line=line, hint=hint)


class _Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Takes `hero.items` for the user's key, where Jinja2 would give the dict's method."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


class _Files(jinja2.BaseLoader):
    """Reads templates in any encoding that people save, and notes every place it looked."""

    def __init__(self, folders: tuple[Path, ...]) -> None:
        self._folders = folders
        self.tried: set[Path] = set()

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        for folder in self._folders:
            path = Path(os.path.normpath(folder / template))
            self.tried.add(path)
            if path.is_file():
                return read_text(path), str(path), lambda: True
        raise jinja2.TemplateNotFound(template)
