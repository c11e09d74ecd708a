"""`cartsmith schema`: prints the JSON Schema of cart.yaml or of assets.yaml."""

import argparse

from cartsmith.project.schemas import SCHEMA_FILES, schema_text


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="cartsmith schema",
        description="Print the JSON Schema with which an editor completes and checks a file. "
        "Every build also writes both schemas into the build folder.",
    )
    parser.add_argument("file", choices=SCHEMA_FILES, help="for cart.yaml or for assets.yaml")
    print(schema_text(parser.parse_args(argv).file), end="")
    return 0
