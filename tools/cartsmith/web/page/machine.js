// The console: the same watchdog.wasm that runs the game's tests.

const GAME = JSON.parse(document.getElementById("game").textContent);
const WIDTH = 160, HEIGHT = 144;
// A .sav holds the RAM, then an MBC3's clock and the time of writing: see emulator/cartridge.py.
const CLOCK_REGISTERS = 5, CLOCK_BYTES = 40, TIME_BYTES = 8, MBC2_BYTES = 512;

function fromBase64(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

const unixTime = () => Date.now() / 1000;

function splitSave(save) {
  if (GAME.sramSize === MBC2_BYTES && 2 * save.length === MBC2_BYTES)
    return { sram: Uint8Array.from([...save].flatMap((byte) => [byte & 15, byte >> 4])) };
  const tail = save.length % 1024;
  if (!GAME.hasClock || ![4, TIME_BYTES].includes(tail - CLOCK_BYTES)) return { sram: save };
  const clock = save.slice(-tail);
  const writtenAt = new DataView(clock.buffer).getUint32(CLOCK_BYTES, true);
  return { sram: save.slice(0, -tail), clock, writtenAt };
}

class Machine {
  // Another version of the game may have left a save that is shorter, or longer.
  constructor(instance, rom, save) {
    this.calls = instance.exports;
    this.clockWrites = 0;
    this.clockTime = unixTime();
    this.bytes(this.calls.watchdog_rom(), rom.length).set(rom);
    const { sram, clock, writtenAt } = splitSave(save);
    this.sram = this.bytes(this.calls.watchdog_sram(), GAME.sramSize);
    this.sram.set(sram.subarray(0, GAME.sramSize));
    this.tail = sram.subarray(GAME.sramSize);
    this.calls.watchdog_power_on(...GAME.powerOn);
    if (clock) {
      this.setClock(clock.filter((_, at) => at % 4 === 0).subarray(0, CLOCK_REGISTERS));
      this.calls.watchdog_clock(writtenAt && Math.max(0, unixTime() - writtenAt));
      this.setClock(this.clock); // As a replay sets it.
    }
  }

  bytes(address, length) {
    return new Uint8Array(this.calls.memory.buffer, address, length);
  }

  clockWords() {
    return new Uint32Array(this.calls.memory.buffer, this.calls.watchdog_clock(0), 2 * CLOCK_REGISTERS);
  }

  get clock() { return this.clockWords().slice(0, CLOCK_REGISTERS); }
  setClock(registers) { this.clockWords().set([...registers, ...registers]); }
  get sramWrites() { return this.calls.watchdog_sram_writes(); }
  get hasCrashed() { return Boolean(this.calls.watchdog_has_crashed()); }

  // Runs one frame, and returns its length in milliseconds.
  play(buttons) {
    const length = this.calls.watchdog_play(buttons) / 4194.304, writes = this.calls.watchdog_clock_writes();
    // The time for which the clock is right. It stands still in a pause, which the next load makes up.
    this.clockTime = writes === this.clockWrites ? this.clockTime + length / 1000 : unixTime();
    this.clockWrites = writes;
    return length;
  }

  // The last frame's sound: left and right, in turn.
  get samples() {
    const at = this.calls.watchdog_sound(), memory = this.calls.memory.buffer;
    return new Int16Array(memory, at + 4, 2 * new Uint32Array(memory, at, 1)[0]);
  }

  get save() {
    const footer = GAME.hasClock ? Uint32Array.of(...this.clock, ...this.clock, this.clockTime, 0) : new Uint32Array();
    return Uint8Array.from([...this.sram, ...this.tail, ...new Uint8Array(footer.buffer)]);
  }

  // Widens each five-bit channel as `console.screenshot()` does.
  paint(pixels) {
    const picture = this.bytes(this.calls.watchdog_picture(), WIDTH * HEIGHT * 3);
    for (let from = 0, to = 0; from < picture.length; pixels[to++] = 255)
      for (const end = from + 3; from < end; from++) pixels[to++] = picture[from] << 3 | picture[from] >> 2;
  }
}
