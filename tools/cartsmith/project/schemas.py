"""The JSON Schemas with which an editor completes and explains cart.yaml and assets.yaml.

They lie in the build folder, so that they are always those of the cartsmith that builds.
"""

import json
from contextlib import suppress
from pathlib import Path

from cartsmith.assets.manifest import manifest_shape
from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.atomic import write_atomic
from cartsmith.base.text.yamlkeys import Fields
from cartsmith.project.cart.keys import CART_KEYS
from cartsmith.project.files.layout import BUILD_FOLDER

# By the name of the YAML file, less its suffix.
SCHEMA_FILES = {"cart": "cart.schema.json", "assets": "assets.schema.json"}


def schema_text(name: str) -> str:
    from cartsmith.base.text.yamlschema import json_schema

    shape = Fields(CART_KEYS) if name == "cart" else manifest_shape()
    return json.dumps(json_schema(f"cartsmith's {name}.yaml", shape), indent=1) + "\n"


def schema_comment(name: str) -> str:
    """The first line of a YAML file that lies in the project's root."""
    return f"# yaml-language-server: $schema={BUILD_FOLDER}/{SCHEMA_FILES[name]}\n"


def write_first_schemas(root: Path) -> None:
    """For a project that is yet to be built. What cannot be written now is left to the build."""
    for name, file in SCHEMA_FILES.items():
        if not (path := root / BUILD_FOLDER / file).exists():
            with suppress(CartsmithError):
                write_atomic(path, schema_text(name))
