"""Finds or installs a compiler, and is the only package that starts one.

Every function here may be called from several threads or processes at once.
"""

from cartsmith.toolchain.compiler import (
    Compiled,
    CompileOptions,
    clangd_arguments,
    compile_source,
)
from cartsmith.toolchain.find import find_toolchain
from cartsmith.toolchain.host import (
    SHARED_LIBRARY_SUFFIX,
    build_shared_library,
    host_compiler_identity,
)
from cartsmith.toolchain.installation import Toolchain
from cartsmith.toolchain.linker import Linked, link, link_outputs

__all__ = [
    "SHARED_LIBRARY_SUFFIX",
    "CompileOptions",
    "Compiled",
    "Linked",
    "Toolchain",
    "build_shared_library",
    "clangd_arguments",
    "compile_source",
    "find_toolchain",
    "host_compiler_identity",
    "link",
    "link_outputs",
]
