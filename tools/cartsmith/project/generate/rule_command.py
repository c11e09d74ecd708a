"""Runs a rule's command, and checks that it made its outputs."""

import re
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files import in_use
from cartsmith.engine.step import Outcome
from cartsmith.project.cart.rules import Rule
from cartsmith.project.generate import tracing
from cartsmith.project.generate.programs import Programs, is_converter, is_python
from cartsmith.project.plan import Plan
from cartsmith.toolchain.programs.process import decode_output

_LINES_SHOWN = 40
_SHELL_WORDS = (">", ">>", "<", "|", "&&")
_CODE_SUFFIXES = (".h", ".inc", ".c", ".s")
_SHELL_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")


def run_rule(plan: Plan, rule: Rule, programs: Programs) -> Outcome:
    """After a failure, none of the outputs is left."""
    try:
        _remove_outputs(rule)
        return _run(plan, rule, programs)
    except BaseException:
        _remove_outputs(rule)
        raise


def _run(plan: Plan, rule: Rule, programs: Programs) -> Outcome:
    def error(cause: str, hint: str | None = None) -> CartsmithError:
        return CartsmithError(cause, file=plan.cart.file, line=rule.line, hint=hint)

    word, *arguments = rule.command
    if (program := programs.find(word)) is None:
        hint = "install it, or set GBDK_HOME if it is GBDK's; write ./NAME for the project's own"
        raise error(f"there is no program '{word}'", hint)
    for file in rule.required:
        if not file.exists():
            raise error(f"its input {plan.files.shown(file)} does not exist, and nothing makes it")
    # Converters often write a header beside their output, without being told to.
    beside = (output.with_suffix(suffix) for output in rule.outputs for suffix in _CODE_SUFFIXES)
    siblings = {file: _state(file) for file in beside}
    with tempfile.TemporaryDirectory(prefix=".cartsmith-", ignore_cleanup_errors=True) as scratch:
        log = Path(scratch, "files")
        try:
            result = subprocess.run(
                [program, *arguments],
                cwd=plan.cart.root,
                env=tracing.environment(log) | {"PATH": programs.search_path},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError as failure:
            hint = "name its interpreter first, as in `run: [python, script.py]`"
            if isinstance(failure, FileNotFoundError):
                hint = "its #! line names a missing program, or ends in Windows' CRLF"
            raise error(f"cannot run '{word}': {failure.strerror}", hint) from failure
        events = tracing.read_log(log)
    printed = decode_output(result.stdout).rstrip()
    lines = "".join(f"\n  {line}" for line in printed.splitlines()[-_LINES_SHOWN:])
    command = shlex.join(rule.command)
    has_shell_words = any(word in _SHELL_WORDS or "*" in word for word in arguments)
    no_shell = "there is no shell to act on >, | or *" if has_shell_words else None
    if result.returncode < 0:
        raise error(f"`{command}` was stopped: {signal.strsignal(-result.returncode)}{lines}")
    if result.returncode:
        raise error(f"`{command}` failed with status {result.returncode}{lines}", no_shell)
    if missing := [plan.files.shown(file) for file in rule.outputs if not file.is_file()]:
        hint = no_shell or "outputs count from build/generated; {output} is the path of the first"
        raise error(f"`{command}` did not write {', '.join(missing)}{lines}", hint)

    written = [file for file, state in siblings.items() if _state(file) != state]
    written += [file for file in tracing.written(events) if plan.generated in file.parents]
    unlisted = sorted(
        {file for file in written if file.is_file() and file not in plan.generated_files}
    )
    hint = "add it to `outputs`, so that it is tracked"
    causes = [f"the rule also wrote {plan.files.shown(file)}" for file in unlisted]
    warnings = [Problem.warning(cause, plan.cart.file, rule.line, hint=hint) for cause in causes]
    outcome = tracing.outcome_of(events, plan.build_dir)
    # Python's -E, -I and -S keep the tracer out, and then there are no events.
    is_traced = is_python(rule.command) and bool(events)
    is_followed = (is_traced or is_converter(rule.command)) and not outcome.may_read_more
    return outcome._replace(
        variables=[*outcome.variables, *_SHELL_VARIABLE.findall(" ".join(arguments))],
        may_read_more=not (is_followed or rule.lists_inputs),
        also_wrote=unlisted,
        warnings=warnings,
        printed=printed,
    )


def _state(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None


def _remove_outputs(rule: Rule) -> None:
    for output in rule.outputs:
        if not output.is_dir():
            in_use.remove(output)
