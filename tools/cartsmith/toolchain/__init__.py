"""Finds or installs a compiler, and is the only package that starts one.

Every function here may be called from several threads or processes at once. Each name is imported
on first use, since a build with nothing to do needs only `find_toolchain`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_MODULES = {
    "compiler": ("compile_source",),
    "dependencies": ("Compiled",),
    "editor": ("clangd_arguments",),
    "find": ("find_toolchain",),
    "host": ("SHARED_LIBRARY_SUFFIX", "build_shared_library", "host_compiler_identity"),
    "installation": ("Toolchain",),
    "libraries": ("linker_flags",),
    "linker": ("Linked", "link", "link_outputs"),
    "options": ("CompileOptions",),
}

if TYPE_CHECKING:
    from cartsmith.toolchain.compiler import compile_source as compile_source
    from cartsmith.toolchain.dependencies import Compiled as Compiled
    from cartsmith.toolchain.editor import clangd_arguments as clangd_arguments
    from cartsmith.toolchain.find import find_toolchain as find_toolchain
    from cartsmith.toolchain.host import SHARED_LIBRARY_SUFFIX as SHARED_LIBRARY_SUFFIX
    from cartsmith.toolchain.host import build_shared_library as build_shared_library
    from cartsmith.toolchain.host import host_compiler_identity as host_compiler_identity
    from cartsmith.toolchain.installation import Toolchain as Toolchain
    from cartsmith.toolchain.libraries import linker_flags as linker_flags
    from cartsmith.toolchain.linker import Linked as Linked
    from cartsmith.toolchain.linker import link as link
    from cartsmith.toolchain.linker import link_outputs as link_outputs
    from cartsmith.toolchain.options import CompileOptions as CompileOptions
else:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
