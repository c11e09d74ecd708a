"""`cartsmith clean`."""

from cartsmith.cli.build import folder_parser
from cartsmith.project.cart import find_cart_file
from cartsmith.project.clean import clean
from cartsmith.project.sources import BUILD_FOLDER


def main(argv: list[str]) -> int:
    parser = folder_parser("clean", "Remove what was built. Saved games and other files stay.")
    root = parser.parse_args(argv).dir.resolve()
    find_cart_file(root)
    clean(root / BUILD_FOLDER)
    return 0
