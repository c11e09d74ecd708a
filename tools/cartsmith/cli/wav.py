"""`cartsmith wav`."""

import argparse
import json
import math
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Audition, Kind, kinds
from cartsmith.assets.manifest import load_manifest
from cartsmith.audio.effects.chip import FRAMES_A_SECOND
from cartsmith.audio.wav import STAMP, is_wav, wav_bytes
from cartsmith.base.errors import CartsmithError, display_path, report
from cartsmith.base.files.file_kinds import start_of
from cartsmith.base.files.outputs import Form, Output, check_outputs, is_stdout, write_outputs
from cartsmith.base.text.yamlfile import shown, suggest
from cartsmith.cli.shared.built_rom import last_plan
from cartsmith.emulator.names import Check
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.project.audition import WAITING, build_audition
from cartsmith.project.plan import Plan
from cartsmith.toolchain.install.find import find_toolchain

_MOST_SECONDS = 600


def main(argv: list[str]) -> int:
    options = _parser().parse_intermixed_args(argv)
    with tempfile.TemporaryDirectory(prefix="cartsmith-wav-") as scratch:
        folder, typed = Path(scratch).resolve(), Path(options.name)
        if typed.suffix and os.path.isfile(typed):
            plan, asset, stem = None, _file_as_asset(typed, folder), typed.stem
        else:
            plan = last_plan(options)
            asset = _entry(plan, options.name)
            stem = asset.name
        output = Output(options.output or f"{stem}.wav", Form("a sound", _is_own_wav))
        check_outputs([output])
        audition = _audition(asset)
        for warning in () if asset.silence else audition.made.warnings:
            report(warning)
        if audition.driver and plan is None:
            plan = last_plan(options)
        seconds = options.seconds or min(audition.seconds, _MOST_SECONDS)
        _require_compiler(plan)
        content = _record(build_audition(audition, plan, folder), seconds)
    write_outputs([output._replace(content=content)])
    is_cut = not options.seconds and seconds < audition.seconds
    whole = f" of its {audition.seconds:.0f}" if is_cut else ""
    if not is_stdout(output.name):
        print(f"Wrote {display_path(output.name)}: {seconds:.2f} seconds{whole}")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cartsmith wav",
        description="Play a sound effect or a song in an emulator, and write it as a WAV file.",
    )
    parser.add_argument("name", metavar="NAME", help="an entry of assets.yaml, or a file")
    parser.add_argument(
        "dir", nargs="?", type=Path, default=Path(), metavar="DIR", help="the game (default: here)"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="default: NAME.wav")
    parser.add_argument(
        "--seconds",
        type=_seconds,
        metavar="N",
        help="default: the effect, or the song once through",
    )
    parser.add_argument("--variant", metavar="NAME", help="one of cart.yaml's `variants`")
    parser.set_defaults(profile=None)
    return parser


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= _MOST_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be a number above 0, up to {_MOST_SECONDS}")


def _audible_kinds() -> list[Kind]:
    return [kind for kind in kinds().values() if type(kind).audition is not Kind.audition]


def _entry(plan: Plan, typed: str) -> Asset:
    assets = {asset.name: asset for job in plan.jobs for asset in job.assets}
    for asset in assets.values():
        names = [name for name in (asset.name, asset.spelled) if name]
        if typed in (*names, *(f"{asset.folder}/{name}" for name in names)):
            return asset
    audible = [name for name, each in assets.items() if kinds()[each.kind] in _audible_kinds()]
    nearest = suggest(typed, audible)
    listed = f"use {', '.join(audible)}" if audible else "the game has no sound or music"
    raise CartsmithError(
        f"there is no entry or file {shown(typed)}",
        file=plan.cart.assets or plan.cart.file,
        hint=f"did you mean '{nearest}'?" if nearest else listed,
    )


def _file_as_asset(file: Path, folder: Path) -> Asset:
    """As an entry with no other keys would give it."""
    by_suffix = {suffix: kind for kind in _audible_kinds() for suffix in kind.suffixes}
    if not (kind := by_suffix.get(file.suffix.lower())):
        hint = f"give an entry's name, or a file that ends in {', '.join(by_suffix)}"
        raise CartsmithError("it is no sound effect or song", file=file, hint=hint)
    manifest = folder / "assets.yaml"
    manifest.write_text(json.dumps({"heard": {"kind": kind.name}}), encoding="utf-8")
    return load_manifest(manifest, lambda _folder, _name: file)[0].assets[0]


def _audition(asset: Asset) -> Audition:
    if audition := kinds()[asset.kind].audition(replace(asset, bank=None)):
        return audition
    hint = f"name an entry of kind {' or '.join(kind.name for kind in _audible_kinds())}"
    raise CartsmithError(f"{asset.name} is of kind {asset.kind}, which makes no sound", hint=hint)


def _require_compiler(plan: Plan | None) -> None:
    """The author of a game in assembly has no other reason to have one."""
    try:
        find_toolchain(plan.code.toolchain) if plan else find_toolchain()
    except CartsmithError as error:
        cause = "`cartsmith wav` needs GBDK or SDCC for its player, also for a game in assembly"
        first, *others = error.problems
        told = replace(first, cause=cause, details=(first.cause, *first.details))
        raise CartsmithError([told, *others]) from error


def _is_own_wav(path: Path) -> bool:
    return is_wav(start_of(path)) and path.read_bytes().endswith(STAMP)


def _record(rom: Path, seconds: float) -> bytes:
    with Watchdog(rom) as console:
        console.allow(*Check)  # A game's own driver is judged in the game's tests.
        console.run_until(lambda: console.read_int(WAITING) == 1)
        console.write_int(WAITING, 0)
        frames = math.ceil(round(seconds * FRAMES_A_SECOND, 6))
        return wav_bytes(console.audio(frames))
