"""Calls a template's `module:function` loader, and notes the files that it depends on."""

import importlib
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.imports import file_of, importing_from, place_of
from cartsmith.engine.step import Outcome
from cartsmith.project.cart import Cart
from cartsmith.project.cart.templates import Template
from cartsmith.project.generate import tracing

# sys.path and sys.modules belong to the whole process.
_one_at_a_time = threading.Lock()


def run_loader(
    cart: Cart, template: Template, build_dir: Path, render: Callable[[Mapping[str, object]], str]
) -> tuple[str, Outcome]:
    """The text that is rendered from the loader's result, and all that the two used: a result may
    hold a function or a generator, which reads only when the template asks.
    """
    module_name, _, function_name = str(template.loader).partition(":")
    with _one_at_a_time, _without_bytecode(), importing_from(cart.root) as own_modules:
        try:
            with tracing.in_this_thread() as events:
                module = importlib.import_module(module_name)
                context = getattr(module, function_name)(template.data)
                text = render(_checked(context, cart, template))
        except CartsmithError:
            raise
        except (Exception, SystemExit) as error:
            raise _loader_error(error, cart, template) from error
        package = module_name.partition(".")[0]
        names = [name for name in list(sys.modules) if name.partition(".")[0] == package]
        code = {file for name in names if (file := file_of(sys.modules[name]))}
    outcome = tracing.outcome_of(events, build_dir)
    read = [*sorted(code | own_modules), *outcome.read]
    may_read_more = outcome.may_read_more and not template.depends
    return text, outcome._replace(read=read, may_read_more=may_read_more)


def _checked(context: object, cart: Cart, template: Template) -> Mapping[str, object]:
    if not isinstance(context, Mapping):
        cause = f"the loader {template.loader} returned {type(context).__name__}, not a dict"
        raise CartsmithError(cause, file=cart.file, line=template.line)
    return context


@contextmanager
def _without_bytecode() -> Iterator[None]:
    """Cached bytecode would miss an edit made within the same second."""
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = setting


def _loader_error(error: BaseException, cart: Cart, template: Template) -> CartsmithError:
    file, line = place_of(error, cart.root) or (cart.file, template.line)
    if isinstance(error, SyntaxError) and error.filename:
        return CartsmithError(error.msg, file=file, line=line)
    cause = f"the loader {template.loader} failed: {type(error).__name__}: {error}"
    return CartsmithError(cause, file=file, line=line)
