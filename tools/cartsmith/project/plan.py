"""Turns a cart.yaml into steps. Nothing here runs one, and nothing heavy is imported for it."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from cartsmith import assets, rom, toolchain
from cartsmith.base.atomic import write_if_changed
from cartsmith.base.errors import CartsmithError
from cartsmith.project import records
from cartsmith.project.cart import ROM_SUFFIXES, Cart, Host, Source, Template
from cartsmith.project.sources import (
    BUILD_FOLDER,
    GENERATED_FOLDER,
    OBJECTS_FOLDER,
    SOURCE_SUFFIXES,
    shadowing_places,
    sources_in,
)
from cartsmith.project.step import PROFILES, Group, Outcome, Step
from cartsmith.project.usage import usage_line


class Plan:
    """`defines` overrides cart.yaml's, for the ROM and the host alike; None removes one."""

    def __init__(
        self,
        cart: Cart,
        build_dir: Path,
        profile: str = PROFILES[0],
        defines: Mapping[str, object] | None = None,
    ) -> None:
        if profile not in PROFILES:
            raise CartsmithError(
                f"there is no profile '{profile}'", hint=f"use {' or '.join(PROFILES)}"
            )
        self.cart = cart
        self.build_dir = build_dir
        self.generated = build_dir / GENERATED_FOLDER
        self.jobs = assets.load_manifest(cart.assets) if cart.assets else ()
        self.roms = {
            build_dir / (cart.name + ROM_SUFFIXES[header.target]): header for header in cart.headers
        }
        self.map_file = build_dir / f"{cart.name}.map"
        self.library = build_dir / f"{cart.name}{toolchain.SHARED_LIBRARY_SUFFIX}"
        self.report = build_dir / "report.html"
        self.runs_on_dmg = any(header.target != rom.Target.CGB for header in cart.headers)
        self.profile = profile
        self._overrides = defines or {}
        self._rom_defines = self._overridden(cart.options.defines | cart.profiles[profile].defines)
        self._flags = cart.options.flags + cart.profiles[profile].flags
        self._include = (*cart.include, self.generated)
        self.listings: dict[Path, list[str]] = {}
        self.steps = self._all_steps()

    @cached_property
    def compiler(self) -> toolchain.Toolchain:
        return toolchain.find_toolchain()

    def _all_steps(self) -> list[Step]:
        generators = [*map(self._asset_step, self.jobs)]
        generators += map(self._template_step, self.cart.templates)
        self._check_distinct(generators)
        sources = self._find_sources(self.cart.sources)
        for step in generators:
            sources |= {path: () for path in step.outputs if path.suffix in SOURCE_SUFFIXES}
        if not sources:
            raise CartsmithError("'sources' holds no C or assembly file", file=self.cart.file)
        compiles = [self._compile_step(source, flags) for source, flags in sources.items()]
        others = [
            *generators,
            self._compile_commands_step(sources),
            self._link_step([step.outputs[0] for step in compiles]),
            self._report_step(),
            *([self._host_step(self.cart.host)] if self.cart.host else []),
        ]
        # Starting the slowest first keeps every core busy to the end.
        compiles.sort(key=lambda step: -_compile_cost(step.inputs[0]))
        return [self._tidy_step(others), *others, *compiles]

    def _find_sources(self, entries: Sequence[Source]) -> dict[Path, tuple[str, ...]]:
        """Each file with its own flags, in link order: as listed, and by name within a folder."""
        found: dict[Path, tuple[str, ...]] = {}
        for entry in entries:
            if entry.path not in self.listings and entry.path.is_dir():
                skip = (self.build_dir, self.cart.root / BUILD_FOLDER)
                self.listings[entry.path] = sources_in(entry.path, skip)
            for file in map(Path, self.listings.get(entry.path, [str(entry.path)])):
                found[file] = found.get(file, ()) + entry.flags
        return found

    def _check_distinct(self, generators: Sequence[Step]) -> None:
        makers: dict[str, Step] = {}
        for step in generators:
            for output in step.outputs:
                # Windows and macOS take names that differ only in case for one file.
                if (other := makers.setdefault(output.name.lower(), step)) is not step:
                    raise CartsmithError(
                        f"the {other.group} {other.name} makes {output.name} too",
                        file=step.inputs[0],
                        hint="rename one of them",
                    )

    def _overridden(self, defines: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
        merged = {**defines, **self._overrides}
        return tuple((name, str(value)) for name, value in merged.items() if value is not None)

    def _tidy_step(self, steps: Sequence[Step]) -> Step:
        """A header left over from a deleted asset would still be found by #include."""
        wanted = {output for step in steps for output in step.outputs}

        def tidy() -> Outcome:
            made = {
                self.build_dir / name
                for path in records.record_paths(self.build_dir)
                for name in records.read_record(path).outputs
                if Path(name).parts[0] != OBJECTS_FOLDER
            }
            self.generated.mkdir(exist_ok=True)
            for path in (made | set(self.generated.glob("[!.]*"))) - wanted:
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            return Outcome()

        return Step(Group.TIDY, "", (), (), lambda: sorted(map(str, wanted)), tidy)

    def _asset_step(self, job: assets.AssetJob) -> Step:
        def convert() -> Outcome:
            return Outcome(warnings=assets.build_asset(job, self.generated, dmg=self.runs_on_dmg))

        def settings() -> object:
            return job, self.runs_on_dmg, records.own_code()

        outputs = job.outputs(self.generated)
        return Step(Group.ASSET, job.name, job.inputs, outputs, settings, convert)

    def _template_step(self, template: Template) -> Step:
        output = self.generated / template.output_name
        inputs = (template.template, *filter(None, [template.data]), *template.depends)

        def generate() -> Outcome:
            from cartsmith.project.templates import render

            text, found = render(self.cart, template)
            write_if_changed(output, text)
            return Outcome(found)

        def settings() -> object:
            return template.loader, records.own_code()

        return Step(Group.TEMPLATE, output.name, inputs, (output,), settings, generate)

    def _compile_options(self, flags: tuple[str, ...]) -> toolchain.CompileOptions:
        return toolchain.CompileOptions(
            root=self.cart.root,
            includes=self._include,
            defines=self._rom_defines,
            flags=self._flags + flags,
            debug=self.profile == "debug",
        )

    def _compile_step(self, source: Path, flags: tuple[str, ...]) -> Step:
        if source.parent == self.generated:
            name = f"{BUILD_FOLDER}/{GENERATED_FOLDER}/{source.name}"
        else:
            name = _relative_name(source, self.cart.root)
        inside = name.replace("../", "__/").replace(":", "")
        output = self.build_dir.joinpath(OBJECTS_FOLDER, self.profile, f"{inside}.o")
        options = self._compile_options(flags)

        def compile_source() -> Outcome:
            compiled = toolchain.compile_source(self.compiler, source, output, options)
            return _outcome_of(compiled, self._include, self.cart.root)

        def settings() -> object:
            return self.compiler.identity, options, records.own_code()

        return Step(Group.COMPILE, name, (source,), (output,), settings, compile_source)

    def _compile_commands_step(self, sources: Mapping[Path, tuple[str, ...]]) -> Step:
        output = self.build_dir / "compile_commands.json"
        files = {
            source: self._compile_options(flags)
            for source, flags in sources.items()
            if source.suffix.lower() == ".c"
        }

        def write() -> Outcome:
            entries = [
                {
                    "directory": str(self.cart.root),
                    "file": str(source),
                    "arguments": toolchain.clangd_arguments(self.compiler, source, options),
                }
                for source, options in files.items()
            ]
            write_if_changed(output, json.dumps(entries, indent=2) + "\n")
            return Outcome()

        def settings() -> object:
            return self.compiler.identity, files, records.own_code()

        return Step(Group.COMPILE_COMMANDS, "", (), (output,), settings, write)

    def _link_step(self, objects: Sequence[Path]) -> Step:
        debug = self.profile == "debug"
        summaries = [job.summary(self.generated) for job in self.jobs]

        def link() -> Outcome:
            linked = toolchain.link(
                self.compiler, objects, self.roms, flags=self._flags, debug=debug
            )
            usage = usage_line(linked.usage, self.asset_usage(), dmg=self.runs_on_dmg)
            return Outcome(warnings=linked.warnings, summary=f"{self.compiler}\n{usage}")

        def settings() -> object:
            code = records.own_code()
            return self.compiler.identity, objects, self.roms, self._flags, debug, code

        outputs = [*dict.fromkeys([*self.roms, *toolchain.link_outputs(self.roms, debug)])]
        return Step(Group.LINK, "", (*objects, *summaries), outputs, settings, link)

    def asset_usage(self) -> list[assets.AssetUsage]:
        return [usage for job in self.jobs for usage in assets.read_usage(job, self.generated)]

    def _report_step(self) -> Step:
        def write() -> Outcome:
            from cartsmith.report import render_report

            write_if_changed(self.report, render_report(self))
            return Outcome()

        def settings() -> object:
            return self.jobs, records.own_code()

        inputs = (*self.roms, self.map_file, *(path for job in self.jobs for path in job.inputs))
        return Step(Group.REPORT, "", inputs, (self.report,), settings, write)

    def _host_step(self, host: Host) -> Step:
        found = self._find_sources(host.sources)
        made = [self.generated / each.output_name for each in self.cart.templates if each.host]
        sources = [path for path in (*found, *made) if path.suffix.lower() == ".c"]
        include = (*host.include, *self._include)
        defines, flags = dict(self._overridden(host.options.defines)), host.options.flags

        def compile_library() -> Outcome:
            if not sources:
                raise CartsmithError("the host's 'sources' hold no C file", file=self.cart.file)
            compiled = toolchain.build_shared_library(
                sources, include, defines, self.library, flags
            )
            return _outcome_of(compiled, include, self.cart.root)

        def settings() -> object:
            compiler = toolchain.host_compiler_identity()
            return compiler, sources, include, defines, flags, records.own_code()

        return Step(Group.HOST, "", sources, (self.library,), settings, compile_library)


def _outcome_of(compiled: toolchain.Compiled, include: Sequence[Path], root: Path) -> Outcome:
    found = compiled.dependencies
    return Outcome((*found, *shadowing_places(found, include, root)), compiled.warnings)


def _relative_name(path: Path, root: Path) -> str:
    if path.drive != root.drive:
        return path.as_posix()
    return os.path.relpath(path, root).replace(os.sep, "/")


def _compile_cost(source: Path) -> int:
    """Assembly costs next to nothing, and a source that is yet to be generated is a table."""
    return source.stat().st_size if source.suffix == ".c" and source.exists() else 0
