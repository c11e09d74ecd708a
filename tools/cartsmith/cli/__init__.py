"""The `cartsmith` command. Each subcommand is a module, imported only when it is asked for."""

import importlib
import io
import sys

from cartsmith.base import errors
from cartsmith.base.interpreter import tune_for_builds

EXIT_USAGE = 2

_COMMANDS = {
    "new": ("cartsmith.cli.new", "start a game that builds at once"),
    "import": ("cartsmith.cli.import_", "write cart.yaml from a Makefile or a build script"),
    "build": ("cartsmith.cli.build", "build a game into its build folder"),
    "watch": ("cartsmith.cli.watch", "build again whenever a file is saved"),
    "play": ("cartsmith.cli.play", "build, then open the ROM in an emulator"),
    "web": ("cartsmith.cli.web", "build, then write a page that plays the game in a browser"),
    "film": ("cartsmith.cli.film", "turn a recording into a GIF or a screenshot"),
    "fuzz": ("cartsmith.cli.fuzz", "play the game with no player, and find its bugs"),
    "profile": ("cartsmith.cli.profile", "run the ROM, and show where each frame's cycles go"),
    "report": ("cartsmith.cli.report", "write a page of memory maps, assets, screens and cycles"),
    "clean": ("cartsmith.cli.clean", "remove what was built; saved games stay"),
    "gfx": ("cartsmith.cli.gfx", "convert one picture, as rgbgfx does"),
    "wav": ("cartsmith.cli.wav", "write a sound effect or a song as a WAV file"),
    "inspect": ("cartsmith.cli.inspect", "explain and check a cartridge's header"),
    "schema": ("cartsmith.cli.schema", "print the JSON Schema of cart.yaml or assets.yaml"),
    "doctor": ("cartsmith.cli.doctor", "say what was found and what is missing"),
    "toolchain": ("cartsmith.cli.toolchain", "install a compiler"),
}


def main(argv: list[str] | None = None) -> int:
    tune_for_builds()
    arguments = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A legacy console may lack a letter of a file's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    return errors.run_command(lambda: _dispatch(arguments))


def _dispatch(arguments: list[str]) -> int:
    match arguments:
        case [name, *rest] if name in _COMMANDS:
            status: int = importlib.import_module(_COMMANDS[name][0]).main(rest)
            return status
        case ["help", name] if name in _COMMANDS:
            return _dispatch([name, "--help"])
        case ["-h" | "--help" | "help", *_]:
            print(_usage())
            return 0
        case ["--version"]:
            from importlib.metadata import version

            print("cartsmith", version("cartsmith"))
            return 0
        case [name, *_]:
            from cartsmith.base.text.yamlfile import shown, suggest

            nearest = suggest(name, _COMMANDS)
            hint = f"did you mean '{nearest}'?" if nearest else "`cartsmith --help` lists them"
            errors.report(
                errors.CartsmithError(f"cartsmith has no command {shown(name)}", hint=hint)
            )
        case _:
            print(_usage(), file=sys.stderr)
    return EXIT_USAGE


def _usage() -> str:
    commands = "".join(f"  {name:<11}{summary}\n" for name, (_, summary) in _COMMANDS.items())
    return (
        "usage: cartsmith COMMAND [ARGUMENTS]\n\n"
        "Builds Game Boy cartridges from C, assembly and PNGs.\n\n"
        f"{commands}\n"
        "`cartsmith COMMAND --help` says more; `cartsmith --version` gives the version."
    )
