"""Runs a rule's commands, and checks that they made its outputs."""

import os
import re
import shlex
import signal
from collections.abc import Sequence
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files import in_use
from cartsmith.engine.step import Outcome
from cartsmith.project.cart.rules import Rule
from cartsmith.project.generate import tracing
from cartsmith.project.generate.launcher import Ended, Launcher
from cartsmith.project.generate.programs import Programs, is_followed
from cartsmith.project.plan import Plan

_LINES_SHOWN = 40
_SHELL_WORDS = (">", ">>", "<", "|", "&&")
_CODE_SUFFIXES = (".h", ".inc", ".c", ".s")
_SHELL_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")


class RuleRunner:
    def __init__(self, plan: Plan, programs: Programs) -> None:
        self._plan, self._programs = plan, programs
        self._launcher = Launcher(plan.cart.root, plan.build_dir, programs.search_path)

    def run(self, rule: Rule) -> Outcome:
        """After a failure, none of the outputs is left."""
        try:
            _remove_outputs(rule)
            return self._run(rule)
        except BaseException:
            _remove_outputs(rule)
            raise

    def _run(self, rule: Rule) -> Outcome:
        plan, shown = self._plan, self._plan.files.shown
        for file in rule.required:
            if not os.access(file, os.F_OK):
                cause = f"its input {shown(file)} does not exist, and nothing makes it"
                raise self._error(rule, cause)
        siblings = _siblings(rule)
        ends = [self._run_command(rule, command) for command in rule.commands]
        printed = "\n".join([end.printed for end in ends if end.printed])
        if missing := [shown(file) for file in rule.outputs if not os.path.isfile(file)]:
            commands = " && ".join(map(shlex.join, rule.commands))
            cause = f"`{commands}` did not write {', '.join(missing)}{_last_lines(printed)}"
            hint = "outputs count from build/generated; {output} is the path of the first"
            raise self._error(rule, cause, _no_shell(rule) or hint)

        events = [event for end in ends for event in end.events]
        written = {Path(name) for name, _ in _siblings(rule).items() - siblings.items()}
        written.update(file for file in tracing.written(events) if plan.generated in file.parents)
        unlisted = sorted(
            file for file in written if file not in plan.generated_files and file.is_file()
        )
        hint = "add it to `outputs`, so that it is tracked"
        causes = [f"the rule also wrote {shown(file)}" for file in unlisted]
        warnings = [Problem.warning(each, plan.cart.file, rule.line, hint=hint) for each in causes]
        outcome = tracing.outcome_of(events, plan.build_dir) if events else Outcome()
        runs = zip(rule.commands, ends, strict=True)
        followed = (is_followed(command, was_traced=bool(end.events)) for command, end in runs)
        is_known = rule.lists_inputs or (not outcome.may_read_more and all(followed))
        return outcome._replace(
            variables=[*outcome.variables, *_SHELL_VARIABLE.findall(" ".join(_arguments(rule)))],
            may_read_more=not is_known,
            also_wrote=unlisted,
            warnings=warnings,
            printed=printed,
        )

    def _run_command(self, rule: Rule, command: Sequence[str]) -> Ended:
        word, *arguments = command
        if (program := self._programs.find(word)) is None:
            hint = (
                "install it, or set GBDK_HOME if it is GBDK's; write ./NAME for the project's own"
            )
            raise self._error(rule, f"there is no program '{word}'", hint)
        try:
            end = self._launcher.run([program, *arguments])
        except OSError as failure:
            hint = "name its interpreter first, as in `run: [python, script.py]`"
            if isinstance(failure, FileNotFoundError):
                hint = "its #! line names a missing program, or ends in Windows' CRLF"
            raise self._error(rule, f"cannot run '{word}': {failure.strerror}", hint) from failure
        if end.status < 0:
            cause = f"`{shlex.join(command)}` was stopped: {signal.strsignal(-end.status)}"
            raise self._error(rule, cause + _last_lines(end.printed))
        if end.status:
            cause = f"`{shlex.join(command)}` failed with status {end.status}"
            raise self._error(rule, cause + _last_lines(end.printed), _no_shell(rule))
        return end

    def _error(self, rule: Rule, cause: str, hint: str | None = None) -> CartsmithError:
        return CartsmithError(cause, file=self._plan.cart.file, line=rule.line, hint=hint)


def _last_lines(printed: str) -> str:
    return "".join(f"\n  {line}" for line in printed.splitlines()[-_LINES_SHOWN:])


def _arguments(rule: Rule) -> list[str]:
    return [word for command in rule.commands for word in command[1:]]


def _no_shell(rule: Rule) -> str | None:
    has_shell_words = any(word in _SHELL_WORDS or "*" in word for word in _arguments(rule))
    return "there is no shell to act on >, | or *" if has_shell_words else None


def _siblings(rule: Rule) -> dict[str, int]:
    """Converters often write a header beside their output, without being told to."""
    stems = [os.path.splitext(output)[0] for output in rule.outputs]  # noqa: PTH122
    names = [stem + suffix for stem in stems for suffix in _CODE_SUFFIXES]
    return {name: os.stat(name).st_mtime_ns for name in names if os.access(name, os.F_OK)}


def _remove_outputs(rule: Rule) -> None:
    for output in rule.outputs:
        if os.path.lexists(output) and not output.is_dir():
            in_use.remove(output)
