"""Runs a rule's command, and checks that it made its outputs."""

import shlex
import subprocess
import tempfile
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.engine.step import Outcome
from cartsmith.project import tracing
from cartsmith.project.cart.rules import Rule
from cartsmith.project.plan import Plan
from cartsmith.project.programs import Programs

_LINES_SHOWN = 40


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
        hint = (
            "it is looked for in GBDK's bin folder and on PATH; write ./NAME for the project's own"
        )
        raise error(f"there is no program '{word}'", hint)
    for file in rule.required:
        if not file.exists():
            raise error(f"its input {plan.files.shown(file)} does not exist, and nothing makes it")
    with tempfile.TemporaryDirectory(prefix=".cartsmith-") as scratch:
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
            raise error(f"cannot run '{word}': {failure.strerror}", hint) from failure
        events = tracing.read_log(log)
    printed = result.stdout.decode(errors="replace").rstrip()
    lines = "".join(f"\n  {line}" for line in printed.splitlines()[-_LINES_SHOWN:])
    command = shlex.join(rule.command)
    if result.returncode:
        raise error(f"`{command}` failed with status {result.returncode}{lines}")
    if missing := [plan.files.shown(file) for file in rule.outputs if not file.is_file()]:
        hint = "outputs count from build/generated, and {output} is the path of the first"
        raise error(f"`{command}` did not write {', '.join(missing)}{lines}", hint)
    return tracing.outcome_of(events, plan.build_dir, printed=printed)


def _remove_outputs(rule: Rule) -> None:
    for output in rule.outputs:
        if not output.is_dir():
            output.unlink(missing_ok=True)
