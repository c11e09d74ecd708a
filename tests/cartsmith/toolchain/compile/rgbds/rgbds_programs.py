"""Random RGBDS programs, and rgblink's bytes for them."""

import random
import subprocess

from cartsmith.base.errors import CartsmithError
from cartsmith.rom import Header, read_symbols
from cartsmith.rom.header import BANK_SIZE, Mapper
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.link.linker import link
from tests.files import write

FILES = ("a", "b")
FLAGS = {"a": ("-Wf-bo255",), "b": ("-Wf-bo4",)}
LABELS = 3
MAY_BE_REFUSED = " ; wild"
OPERATORS = [*"+++---&&|^*/%<>", "<<", ">>", ">>", "==", "!=", "<=", ">=", "&&", "||"]
NUMBERS = [0, 1, 2, 3, 8, 8, 16, 255, 255, 256, 256, 0xFF00, 0xFFFF, 0x1234, -1, -300]


def sections_of(file):
    """Each section's name, which also leads its labels' names, and its type."""
    first = FILES.index(file)
    kinds = ["ROM0", "ROM0", "ROMX", "ROMX", "ROMX, BANK[2]", f"ROMX[$7000], BANK[{5 + first}]"]
    kinds += ["WRAM0", "WRAM0", f"SRAM, BANK[{first}]", f"HRAM[${0xFFA0 + 32 * first:X}]"]
    return {f"{file}s{number}": kind for number, kind in enumerate(kinds)}


class Generator:
    def __init__(self, seed, wild_lines):
        self.random, self.wild_lines = random.Random(seed), wild_lines

    def source(self, file):
        lines = [f"DEF {file}_constant EQU {self.random.randrange(-99, 9)}"]
        lines.append(f"EXPORT {file}_constant")
        for name, kind in sections_of(file).items():
            lines.append(f'SECTION "{name}", {kind}')
            for number in range(LABELS):
                lines.append(f"{name}_{number}::")
                if kind.startswith("ROM"):
                    lines += [" jr .next", *(self.tame(name) for _ in range(4)), ".next"]
                    lines += [self.wild(name) for _ in range(self.wild_lines)]
                else:
                    lines.append(f" ds {self.random.randrange(1, 10 if 'HRAM' in kind else 300)}")
            lines += [f"{name}_end::", " ds 1"]
        return lines

    def label(self, section=None):
        section = section or self.random.choice([*sections_of(self.random.choice(FILES))])
        return f"{section}_{self.random.randrange(LABELS)}"

    def tame(self, section):
        """A line that must be translated."""
        pick, label, other = self.random.choice, self.label(), self.label()
        address = f"{label} + {self.random.randrange(-256, 20)}"
        file, own = pick(FILES), pick([*sections_of(section[0])])
        return " " + pick(
            [
                f"call {label}",
                f"ld hl, {address}",
                f"ld de, {label} + {file}_constant * 2",
                f"db LOW({address}), HIGH({address}), BANK({label}), BANK(@)",
                f"db ({address}) >> 8, {label} & $FF, {label} / 256, {label} % 256",
                f"db LOW(HIGH({label}) + 200), LOW(LOW({label}) - 3), BANK({label}) + 1",
                f"ld bc, BANK({label}) << 8 | LOW({other})",
                f"dw HIGH({label}), {label} & $FF00, @, @ + 5",
                f"dw {self.label(own)} - {self.label(own)}",
                f'dw STARTOF("{own}"), SIZEOF("{own}"), BANK("{own}")',
                f"dl {self.label(own)}",
                f"ld a, {file}_constant",
                f"ldh a, [{self.label(file + 's9')} + 1]",
                f"ds {self.random.randrange(1, 20)}, {self.random.randrange(256)}",
            ]
        )

    def wild(self, section):
        """A line that must be either translated or refused."""
        directive, mask = self.random.choice([("db", "$FF"), ("dw", "$FFFF"), ("dl", "-1")])
        labels = [self.label(), self.label(section), self.label(section)]
        return f" {directive} {self.expression(labels, 3)} & {mask}{MAY_BE_REFUSED}"

    def expression(self, labels, depth):
        pick, roll = self.random.choice, self.random.random()
        if depth == 0 or roll < 0.2:
            return pick([*labels, "@", f"BANK({pick(labels)})", f"{pick(FILES)}_constant"])
        left = self.expression(labels, depth - 1)
        if roll < 0.45:
            return f"({pick(['HIGH', 'HIGH', 'LOW', 'LOW', '-', '~', '!'])}({left}))"
        right = f"({pick(NUMBERS)})" if roll < 0.8 else self.expression(labels, depth - 1)
        if (operator := pick(OPERATORS)) in "/%":  # Old releases divide wrongly by a negative.
            right = pick([2, 7, 256, 256])
        return f"({left} {operator} {right})"


def compare_with_rgblink(toolchain, rgbasm, root, seed, wild_lines):
    """Each ROM section's bytes from cartsmith and from rgblink, and the wild lines translated."""
    generator, translated = Generator(seed, wild_lines), 0
    write(root, {"main.s": ".area _CODE\n_main:: ret\n"})
    compile_source(toolchain, root / "main.s", root / "main.o", CompileOptions(root))
    for file in FILES:
        lines = _compile_what_can_be(toolchain, root, file, generator.source(file))
        translated += sum(MAY_BE_REFUSED in line for line in lines)
    rom, header = root / "game.gb", Header(mapper=Mapper.MBC5, ram_kib=32)
    link(toolchain, [root / f"{name}.o" for name in ("main", *FILES)], {rom: header})
    symbols = read_symbols(rom.with_suffix(".sym"))

    # rgblink is told to put each section where SDCC's linker did.
    kinds = {name: kind for file in FILES for name, kind in sections_of(file).items()}
    script, stretches = [], {}
    for name in sorted(kinds, key=lambda name: symbols[f"{name}_0"].address):
        start, memory = symbols[f"{name}_0"], kinds[name].split(",")[0].split("[")[0]
        bank = f" {start.bank}" if memory in ("ROMX", "SRAM") else ""
        script.append(f'{memory}{bank}\nORG ${start.address:X}\n"{name}"\n')
        if memory.startswith("ROM"):
            offset = start.bank * BANK_SIZE + start.address % BANK_SIZE
            stretches[name] = slice(offset, offset + symbols[f"{name}_end"].address - start.address)
    write(root, {"script": "".join(script)})
    objects = [f"{file}.obj" for file in FILES]
    for command in (
        *([rgbasm, "-w", "-o", f"{file}.obj", f"{file}.asm"] for file in FILES),
        [rgbasm.with_stem("rgblink"), "-w", "-l", "script", "-o", "theirs.gb", *objects],
    ):
        subprocess.run(command, cwd=root, check=True)
    images = rom.read_bytes(), (root / "theirs.gb").read_bytes()
    ours, theirs = (
        {name: image[at].hex(" ") for name, at in stretches.items()} for image in images
    )
    return ours, theirs, translated


def _compile_what_can_be(toolchain, root, file, lines):
    options = CompileOptions(root, flags=(*FLAGS[file], "-Wa-w"))
    while True:
        write(root, {f"{file}.asm": "\n".join([*lines, ""])})
        try:
            compile_source(toolchain, root / f"{file}.asm", root / f"{file}.o", options)
            return lines
        except CartsmithError as error:
            line = error.problems[0].line
            assert line and MAY_BE_REFUSED in lines.pop(line - 1), error
