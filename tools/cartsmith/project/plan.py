"""All that is known about a build before it starts. The modules in `steps` make its steps."""

from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path

from cartsmith.assets.kind import Surroundings, kind_of
from cartsmith.assets.manifest import load_manifest
from cartsmith.assets.usage import AssetUsage, read_usage
from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.game import Game
from cartsmith.project.cart import load_cart
from cartsmith.project.cart.sources import Source
from cartsmith.project.code.settings import CodeSettings, Defines
from cartsmith.project.code.toolchains import toolchain_named, toolchain_of
from cartsmith.project.debug_info import read_cartridge
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.files.layout import PROFILES, SOURCE_SUFFIXES
from cartsmith.rom import Mapper, Target
from cartsmith.toolchain.compile.host import SHARED_LIBRARY_SUFFIX

ROM_SUFFIXES = {Target.DMG: ".gb", Target.DUAL: ".gb", Target.CGB: ".gbc"}


class Plan:
    """`defines` overrides cart.yaml's, for the ROM and the host alike; None removes one."""

    def __init__(
        self,
        files: ProjectFiles,
        profile: str = PROFILES[0],
        variant: str | None = None,
        defines: Mapping[str, object] | None = None,
        *,
        uses_cache: bool = True,
    ) -> None:
        if profile not in PROFILES:
            hint = f"use {' or '.join(PROFILES)}"
            raise CartsmithError(f"there is no profile '{profile}'", hint=hint)
        self.files, self.profile, self.variant = files, profile, variant or ""
        self._overrides = defines or {}
        self.cart = cart = load_cart(files.root, variant, files)
        language = toolchain_named(cart.toolchain.name).language
        jobs = (
            load_manifest(cart.assets, files.find_file, language, files.match_files)
            if cart.assets
            else ()
        )
        surroundings = Surroundings(
            cart.languages,
            has_mapper=cart.headers[0].mapper is not Mapper.NONE,
            linked={asset.name for job in jobs for asset in job.linked},
        )
        self.jobs = tuple(kind_of(job).in_game(job, surroundings) for job in jobs)

        self.build_dir, self.generated = files.build_dir, files.generated
        self.roms = {self.result(ROM_SUFFIXES[header.target]): header for header in cart.headers}
        self.map_file = self.result(".map")
        self.runs_on_dmg = any(header.target != Target.CGB for header in cart.headers)
        self.has_color = any(header.target != Target.DMG for header in cart.headers)
        aliased = [cart.aliases.folder] if cart.aliases else []
        self.code = CodeSettings(
            root=cart.root,
            build_dir=self.build_dir,
            toolchain=cart.toolchain,
            version=f"{profile}-{variant}" if variant else profile,
            include=(*cart.include, self.generated, *aliased),
            flags=cart.options.flags + cart.profiles[profile].flags,
            defines=self.overridden(cart.options.defines | cart.profiles[profile].defines),
            is_debug=profile == "debug",
            uses_cache=uses_cache,
            silence=cart.silence,
            generated_headers=self._generated_headers(),
        )
        self.toolchain = toolchain_of(self.code)

    @cached_property
    def generated_files(self) -> Collection[Path]:
        outputs = [
            *(output for job in self.jobs for output in job.outputs(self.generated)),
            *(template.output for template in self.cart.templates),
            *(output for rule in self.cart.rules for output in rule.outputs),
        ]
        return dict.fromkeys([*outputs, *self._alias_headers])

    def _generated_headers(self) -> dict[str, list[Path]]:
        headers: dict[str, list[Path]] = {}
        for file in self.generated_files:
            if file.suffix in (".h", ".inc") and file not in self._alias_headers:
                headers.setdefault(file.name, []).append(file)
        return headers

    @property
    def _alias_headers(self) -> Collection[Path]:
        return self.cart.aliases.headers if self.cart.aliases else ()

    @cached_property
    def sources(self) -> list[Source]:
        """All that is compiled, in link order: cart.yaml's sources, then other generated ones."""
        listed = {source.path: source for source in self.cart.sources if not source.is_prebuilt}
        for path in (*self.generated_files, *self.files.generated_by_tasks):
            is_source = path.suffix.lower() in SOURCE_SUFFIXES and path not in self._alias_headers
            if is_source and path not in self.cart.exclusions:
                listed.setdefault(path, Source(path))
        return list(listed.values())

    @property
    def host_library(self) -> Path:
        return self.result(SHARED_LIBRARY_SUFFIX)

    def roms_of(self, target: str | None) -> list[Path]:
        """The ROM of that target, or with None all of them."""
        if roms := [rom for rom, header in self.roms.items() if target in (None, header.target)]:
            return roms
        raise CartsmithError(f"'targets' does not list {target}", file=self.cart.file)

    def game(self, target: str | None = None) -> Game:
        """Reads those ROMs, once they are built."""
        return Game(
            tuple(map(read_cartridge, self.roms_of(target))), self.cart.silence, self.variant
        )

    def result(self, suffix: str) -> Path:
        return self.build_dir / f"{self.cart.name}{suffix}"

    def overridden(self, defines: Mapping[str, str]) -> Defines:
        merged = {**defines, **self._overrides}
        return tuple((name, str(value)) for name, value in merged.items() if value is not None)

    def asset_usage(self) -> list[AssetUsage]:
        return [usage for job in self.jobs for usage in read_usage(job.summary(self.generated))]
