"""Runs the benchmarks one after another, so that none slows another: `doit bench [NAME...]`."""

import argparse
import os
import subprocess
import sys

BENCHMARKS = (
    "frames",
    "no_guess",
    "console",
    "hardware",
    "fuzz",
    "planted",
    "build",
    "tracking",
    "gfx",
    "compression",
    "zx0",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="doit bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is named {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    # Time programs as they run when installed, with their bytecode cached.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    failures = 0
    for name in names:
        print(f"\n== {name}", flush=True)
        failures += subprocess.run([sys.executable, "-m", f"bench.{name}"]).returncode != 0
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
