"""What every emulator must do alike."""

import random

import pytest

from cartsmith.emulator.console import BUTTONS
from cartsmith.errors import CartsmithError
from cartsmith.rom.header import HEADER_CHECKSUM_AT, TYPE_AT, header_checksum

EMULATORS = ["pyboy", "gambatte", "watchdog"]
MODELS = ["dmg", "cgb"]
SRAM_SIZE = 32 * 1024

every_emulator = pytest.mark.parametrize("emulator", EMULATORS)
every_model = pytest.mark.parametrize("model", MODELS)


@pytest.fixture
def counter(boot, program, emulator):
    return lambda model="dmg", **more: boot(
        model, emulator=emulator, rom=program("counter"), **more
    )


@every_emulator
@pytest.mark.parametrize(("model", "a", "b"), [("dmg", 1, 0), ("cgb", 0x11, 0), ("gba", 0x11, 1)])
def test_the_cartridge_can_tell_the_model(counter, model, a, b):
    console = counter(model)
    console.tick(2)
    assert (console.read_int("entry_a"), console.read_int("_entry_b")) == (a, b)


@every_emulator
def test_a_tick_is_a_frame(counter):
    console = counter()
    console.tick(2)
    before = console.read_int("frames", 2)
    console.tick(300, render=False)
    console.tick(0)
    assert (console.read_int("frames", 2) - before, console.frame) == (300, 302)
    assert console.run_until(lambda: console.read_int("frames", 2) == before + 307) == 7
    with pytest.raises(TimeoutError, match="after 5 frames"):
        console.run_until(lambda: False, limit=5)


@every_emulator
def test_buttons(counter):
    console = counter()
    console.tick(2)
    for bit, button in enumerate(BUTTONS):
        console.press(button, frames=1, gap=0)
        assert console.read_int("pad") == 1 << bit
    console.hold("a", "up")
    console.press("b")
    assert console.read_int("pad") == 0x14
    console.release()
    console.tick()
    assert console.read_int("pad") == 0


@every_emulator
@every_model
def test_every_memory_keeps_what_is_written(counter, model):
    console, rng = counter(model), random.Random(1)
    console.tick(2)
    places = [(0x8000, 0x2000, 0), (0xA000, 0x2000, 3), (0xCF00, 0x200, 0), (0xFE00, 160, 0)]
    places += [(0xFF80, 127, 0)] + [(0x8000, 0x2000, 1), (0xD000, 0x1000, 7)] * (model == "cgb")
    written = {place: rng.randbytes(place[1]) for place in places}
    for (address, _, bank), data in written.items():
        console.write(address, data, bank=bank)
    console.tick()
    assert {p: console.read(p[0], p[1], bank=p[2]) for p in places} == written
    assert (console.vram(), console.oam()) == (written[places[0]], written[places[3]])
    assert console.sram()[0x6000:] == written[places[1]]


@every_emulator
def test_the_cartridge_sees_a_write(counter):
    console = counter()
    console.tick(2)
    console.write_int("frames", -2, 2)
    console.tick()
    assert console.read_int("frames", 2, signed=True) == -1


@every_emulator
def test_only_sram_survives_the_power_switch(counter):
    console = counter(sram=b"\x07" * SRAM_SIZE)
    console.tick(2)
    console.write("results", b"gone")
    console.power_cycle()
    console.tick(2)
    assert console.sram() == b"\x09" + b"\x07" * (SRAM_SIZE - 1)
    assert console.read("results", 4) == bytes(4)


@every_emulator
@every_model
def test_memory_boots_as_zeros_or_as_seeded_noise(counter, model):
    def memories(noise):
        console = counter(model, noise=noise)
        return (
            console.read(0xC000, 0x2000),
            console.oam(),
            console.read(0xFF80, 127),
            console.sram(),
        )

    assert not any(b"".join(memories(None)))
    assert memories(0) == memories(0)
    assert all(a != b and len(set(a)) > 50 for a, b in zip(memories(0), memories(1), strict=True))


@every_emulator
def test_consoles_are_apart_and_leave_no_files(counter, tmp_path):
    decoys = [tmp_path / name for name in ("counter.sav", "counter.gb.ram")]
    for decoy in decoys:
        decoy.write_bytes(b"\x42" * SRAM_SIZE)
    first, second = counter(), counter("cgb")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    first.tick(50)
    second.tick(5)
    assert first.read_int("frames") > 40 > second.read_int("frames")
    assert first.sram()[:2] == b"\x01\x00"
    first.close()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    with pytest.raises(CartsmithError, match="closed"):
        first.tick()


@every_emulator
def test_a_screenshot_shows_vram(boot, program, emulator):
    console = boot(emulator=emulator, rom=program("four_shades"))
    console.tick(3)
    console.write(0x8000, bytes(0x2000))
    console.tick(2)
    blank = console.screen()
    console.write(0x8010, b"\x50\x30")
    console.write(0x9800, b"\x01")
    console.tick(2)
    picture = console.screenshot()
    assert console.screen() != blank
    assert (picture.size, picture.mode) == ((160, 144), "RGB")
    assert [picture.getpixel((x, 0))[0] for x in range(4)] == [255, 165, 82, 0]


@every_emulator
def test_the_first_rendered_frame_has_the_window_in_place(boot, program, emulator):
    console = boot(emulator=emulator, rom=program("sprite_above_window"))
    console.tick(5, render=False)
    console.write(0x9800, bytes(0x400))
    console.write(0x9000, b"\xff\xff".ljust(16, b"\0"))
    console.tick(2)
    assert [console.screenshot().getpixel((0, y))[0] for y in (135, 136, 137)] == [255, 0, 255]


@every_emulator
def test_audio(boot, program, emulator):
    def loudness(label):
        console = boot(emulator=emulator, rom=program(label))
        console.tick(60)
        samples = console.audio(10)
        assert samples.shape[1] == 2 and len(samples) > 5000 and console.frame == 70
        return samples.std()

    assert loudness("beep") > 100 > loudness("spin")


@pytest.mark.parametrize("emulator", ["watchdog"])
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda c: c.read("frame"), "no symbol is named frame\n  hint: did you mean frames"),
        (lambda c: c.press("A"), "no button is named 'A'"),
        (lambda c: c.vram(1), "no VRAM bank 1"),
        (lambda c: c.read(0xDFFF, 2), r"no memory lies at \$E000"),
        (lambda c: c.write("spin", b"x"), "is ROM"),
        (lambda c: c.write(0xFF40, b"x"), "hardware register"),
        (lambda c: c.tick(-1), "backwards"),
        (lambda c: c.call("multiply", a=256), "256 does not fit in register a"),
        (lambda c: c.call("multiply", ix=1), "register named ix"),
        (lambda c: c.hook("frames", print), "not in ROM"),
    ],
)
def test_a_mistake_is_named(counter, mistake, message):
    with pytest.raises(CartsmithError, match=message):
        mistake(counter())


@every_emulator
def test_ram_needs_no_battery(boot, program, emulator, tmp_path):
    image = bytearray(program("counter").read_bytes())
    image[TYPE_AT] -= 1
    image[HEADER_CHECKSUM_AT] = header_checksum(image)
    (tmp_path / "plain.gb").write_bytes(image)
    console = boot(emulator=emulator, rom=tmp_path / "plain.gb", sram=b"\x07" * SRAM_SIZE)
    console.tick(2)
    assert console.sram()[:2] == b"\x08\x07"


@every_emulator
def test_an_unknown_mapper_is_named(boot, program, emulator):
    rom = program("spin")
    boot(emulator=emulator, rom=rom).close()  # Skips if the emulator is missing.
    image = bytearray(rom.read_bytes())
    image[TYPE_AT] = 0x20
    image[HEADER_CHECKSUM_AT] = header_checksum(image)
    rom.write_bytes(image)
    with pytest.raises(CartsmithError, match=r"spin\.gb: .*(cannot run|mapper)"):
        boot(emulator=emulator, rom=rom)


def test_a_bad_boot_is_named(boot, program, tmp_path):
    rom = program("spin")
    (tmp_path / "short.gb").write_bytes(b"x")
    (tmp_path / "blank.gb").write_bytes(bytes(0x8000))
    (tmp_path / "huge.gb").write_bytes(bytes(2**23 + 0x4000))
    for arguments, message in [
        ({"rom": tmp_path / "huge.gb"}, "limit of 8,388,608 bytes"),
        ({"rom": tmp_path / "absent.gb"}, "absent.gb: cannot read it"),
        ({"rom": tmp_path / "short.gb"}, "no cartridge has 1 bytes"),
        ({"rom": tmp_path / "blank.gb"}, "header checksum"),
        ({"rom": rom, "sram": b"x"}, "32768 bytes of SRAM, not 1"),
        ({"rom": rom, "model": "nes"}, "no model"),
        ({"rom": rom, "emulator": "bgb"}, "no emulator"),
    ]:
        with pytest.raises(CartsmithError, match=message):
            boot(**arguments)
