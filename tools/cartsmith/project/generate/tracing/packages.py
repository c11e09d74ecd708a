"""Sorts installed packages by how far their work can be followed."""

from pathlib import Path

from cartsmith.base.imports import package_folder

# cartsmith's own dependencies. They open files through Python, even from their machine code.
KNOWN = {
    *("attr", "attrs", "backports", "cartsmith", "doit", "jinja2", "markupsafe", "numpy", "PIL"),
    *("lazy_loader", "pytiled_parser", "typing_extensions", "yaml"),
}
# Pillow leaves the opening of a font to FreeType.
_OPENS_FILES_ITSELF = "_imagingft."
_MACHINE_CODE = (".so", ".pyd", ".dll", ".dylib")


def package_of(file: Path) -> str:
    """The name by which its installed package is imported. Empty if it is in none."""
    folder = package_folder(file)
    inside = file.relative_to(folder).parts if folder else ()
    return inside[0].partition(".")[0] if inside else ""


def is_tracked_by_version(file: Path) -> bool:
    """Whether it is enough to know which versions are installed. That saves reading many files."""
    return package_of(file) in KNOWN and not file.name.startswith(_OPENS_FILES_ITSELF)


def is_machine_code(file: Path) -> bool:
    """Python does not see what such a module or library reads."""
    return file.suffix.lower() in _MACHINE_CODE
