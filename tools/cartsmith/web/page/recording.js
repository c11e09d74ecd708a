// The buttons since power-on, in the form of emulator/recording.py.

const SAVE_ROW = 32;
const hex = (number, digits = 2) => number.toString(16).toUpperCase().padStart(digits, "0");

class Recording {
  constructor(machine) {
    this.lines = [GAME.recordingHeading, `model ${GAME.model}`];
    this.frames = this.held = 0;
    if (machine.clock.some(Boolean)) this.lines.push(`clock ${[...machine.clock].map((each) => hex(each)).join(" ")}`);
    for (let at = 0; at < machine.sram.length; at += SAVE_ROW) {
      const row = [...machine.sram.subarray(at, at + SAVE_ROW)];
      if (row.some(Boolean)) this.lines.push(`save ${hex(at, 4)} ${row.map((each) => hex(each)).join("")}`);
    }
  }

  addFrame(held) {
    if (this.frames === GAME.mostFrames) return;
    if (held !== this.held)
      this.lines.push(`${this.frames} ${GAME.buttons.filter((_, bit) => held >> bit & 1).join(" ") || "none"}`);
    this.held = held;
    this.frames++;
  }

  get text() { return `${this.lines.join("\n")}\n${this.frames} end\n`; }
}
