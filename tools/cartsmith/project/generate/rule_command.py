"""Runs a rule's commands, and checks that they made its outputs."""

import re
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Sequence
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
    for file in rule.required:
        if not file.exists():
            cause = f"its input {plan.files.shown(file)} does not exist, and nothing makes it"
            raise _error(plan, rule, cause)
    # Converters often write a header beside their output, without being told to.
    beside = (output.with_suffix(suffix) for output in rule.outputs for suffix in _CODE_SUFFIXES)
    siblings = {file: _state(file) for file in beside}
    events, texts, is_followed = list[tuple[str, str]](), [], True
    for command in rule.commands:
        text, seen = _run_command(plan, rule, command, programs)
        events += seen
        texts.append(text)
        # Python's -E, -I and -S keep the tracer out, and then there are no events.
        is_followed &= (is_python(command) and bool(seen)) or is_converter(command)
    printed = "\n".join(filter(None, texts))
    if missing := [plan.files.shown(file) for file in rule.outputs if not file.is_file()]:
        shown = " && ".join(map(shlex.join, rule.commands))
        cause = f"`{shown}` did not write {', '.join(missing)}{_last_lines(printed)}"
        hint = "outputs count from build/generated; {output} is the path of the first"
        raise _error(plan, rule, cause, _no_shell(rule) or hint)

    written = [file for file, state in siblings.items() if _state(file) != state]
    written += [file for file in tracing.written(events) if plan.generated in file.parents]
    unlisted = sorted(
        {file for file in written if file.is_file() and file not in plan.generated_files}
    )
    hint = "add it to `outputs`, so that it is tracked"
    causes = [f"the rule also wrote {plan.files.shown(file)}" for file in unlisted]
    warnings = [Problem.warning(cause, plan.cart.file, rule.line, hint=hint) for cause in causes]
    outcome = tracing.outcome_of(events, plan.build_dir)
    return outcome._replace(
        variables=[*outcome.variables, *_SHELL_VARIABLE.findall(" ".join(_arguments(rule)))],
        may_read_more=not rule.lists_inputs and (outcome.may_read_more or not is_followed),
        also_wrote=unlisted,
        warnings=warnings,
        printed=printed,
    )


def _run_command(
    plan: Plan, rule: Rule, command: Sequence[str], programs: Programs
) -> tuple[str, tracing.Events]:
    """Returns what it printed, and what any Python in it did."""
    word, *arguments = command
    if (program := programs.find(word)) is None:
        hint = "install it, or set GBDK_HOME if it is GBDK's; write ./NAME for the project's own"
        raise _error(plan, rule, f"there is no program '{word}'", hint)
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
            raise _error(plan, rule, f"cannot run '{word}': {failure.strerror}", hint) from failure
        events = tracing.read_log(log)
    printed, status = decode_output(result.stdout).rstrip(), result.returncode
    if status < 0:
        cause = f"`{shlex.join(command)}` was stopped: {signal.strsignal(-status)}"
        raise _error(plan, rule, cause + _last_lines(printed))
    if status:
        cause = f"`{shlex.join(command)}` failed with status {status}"
        raise _error(plan, rule, cause + _last_lines(printed), _no_shell(rule))
    return printed, events


def _error(plan: Plan, rule: Rule, cause: str, hint: str | None = None) -> CartsmithError:
    return CartsmithError(cause, file=plan.cart.file, line=rule.line, hint=hint)


def _last_lines(printed: str) -> str:
    return "".join(f"\n  {line}" for line in printed.splitlines()[-_LINES_SHOWN:])


def _arguments(rule: Rule) -> list[str]:
    return [word for command in rule.commands for word in command[1:]]


def _no_shell(rule: Rule) -> str | None:
    has_shell_words = any(word in _SHELL_WORDS or "*" in word for word in _arguments(rule))
    return "there is no shell to act on >, | or *" if has_shell_words else None


def _state(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None


def _remove_outputs(rule: Rule) -> None:
    for output in rule.outputs:
        if not output.is_dir():
            in_use.remove(output)
