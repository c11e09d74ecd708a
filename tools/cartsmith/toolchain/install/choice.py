"""Which toolchain is asked for, by cart.yaml's `toolchain` or by the environment."""

import os
import re
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.programs.installation import GBDK, SDCC

CHOICE_VARIABLE = "CARTSMITH_TOOLCHAIN"
OFFLINE_VARIABLE = "CARTSMITH_OFFLINE"
CHOICE_HINT = f"use {GBDK} or {SDCC}, or fix GBDK's version, as in `{GBDK} 4.5.0`"

_TYPED = re.compile(rf"{SDCC}|{GBDK}(?:-2020)?(?:[\s@=-]+v?([0-9]\.[0-9])(\.[0-9])?)?")


class Choice(NamedTuple):
    """What is empty is left open. Only GBDK has a `version`."""

    name: str = ""
    version: str = ""


ANY = Choice()


def parse_choice(text: str) -> Choice | None:
    found = _TYPED.fullmatch(text.strip().lower())
    if found is None:
        return None
    version = found[1] + (found[2] or ".0") if found[1] else ""
    return Choice(SDCC if found[0] == SDCC else GBDK, version)


def in_effect(project: Choice = ANY) -> Choice:
    """The environment comes first, but a plain `gbdk` there keeps the project's version."""
    typed = os.environ.get(CHOICE_VARIABLE, "").strip().strip('"')
    forced = parse_choice(typed) if typed else project
    if forced is None:
        raise CartsmithError(f"{CHOICE_VARIABLE} is {typed!r}", hint=CHOICE_HINT)
    return project if forced == Choice(project.name) else forced


def is_offline() -> bool:
    return os.environ.get(OFFLINE_VARIABLE, "").strip().lower() not in ("", "0", "false", "no")
