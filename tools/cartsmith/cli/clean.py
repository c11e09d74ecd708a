"""`cartsmith clean`."""

from cartsmith.base.errors import report
from cartsmith.cli.build import folder_parser
from cartsmith.engine.state.clean import clean
from cartsmith.project.cart import find_cart_file
from cartsmith.project.files.layout import BUILD_FOLDER


def main(argv: list[str]) -> int:
    parser = folder_parser("clean", "Remove what was built. Saved games and other files stay.")
    root = parser.parse_args(argv).dir.resolve()
    find_cart_file(root)
    for warning in clean(root / BUILD_FOLDER):
        report(warning)
    return 0
