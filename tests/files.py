"""Lays out a project's files for a test."""

import os
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)


def stand_in(path, code):
    """Makes a program that runs this Python code. Returns its path: on Windows, a .cmd file's."""
    write(path.parent, {f"{path.name}.code": code})
    if os.name == "nt":
        program = path.with_name(f"{path.name}.cmd")
        program.write_text(f'@"{sys.executable}" "%~dpn0.code" %*\n', encoding="oem")
        return program
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$0.code" "$@"\n', encoding="utf-8")
    path.chmod(0o755)
    return path
