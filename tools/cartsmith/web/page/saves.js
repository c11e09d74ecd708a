// The battery, in the browser's storage.

const SAVE_KEY = JSON.stringify(GAME.saveKey);
// A game that writes in every frame is saved this often.
const MOST_FRAMES_UNSAVED = 15;

const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

class Battery {
  // What this tab last saw in storage. If anything else is there, another tab has saved.
  known = null;

  // `onState` gets "kept", "blocked" or "overtaken", whenever that changes.
  constructor(onState) {
    this.onState = onState;
    addEventListener("storage", ({ key, newValue }) => {
      if (GAME.hasBattery && key === SAVE_KEY && newValue !== null && newValue !== this.known) this.enter("overtaken");
    });
  }

  enter(state) {
    if (state !== this.state) this.onState(this.state = state);
  }

  read() {
    try {
      if (!GAME.hasBattery) return new Uint8Array();
      this.known = localStorage.getItem(SAVE_KEY);
      this.enter("kept");
      return fromBase64(this.known ?? "");
    } catch {
      this.enter("blocked");
      return new Uint8Array();
    }
  }

  // With `overOther`, also over what another tab has saved.
  write(save, overOther = false) {
    try {
      const stored = localStorage.getItem(SAVE_KEY), text = toBase64(save);
      if (!overOther && stored !== null && stored !== this.known && stored !== text) return this.enter("overtaken");
      localStorage.setItem(SAVE_KEY, text);
      this.known = text;
      this.enter("kept");
    } catch {
      this.enter("blocked");
    }
  }

  watch(machine) {
    this.machine = machine;
    this.lastGood = machine.save;
    this.savedWrites = this.seenWrites = this.framesUnsaved = 0;
    if (GAME.hasClock && this.known === null) this.write(this.lastGood); // So that it runs on.
  }

  // Saves as soon as a frame writes no more, so that a save is whole.
  afterFrame() {
    const before = this.seenWrites;
    this.seenWrites = this.machine.sramWrites;
    if (this.seenWrites === this.savedWrites) return;
    if (this.seenWrites === before || ++this.framesUnsaved >= MOST_FRAMES_UNSAVED) this.flush();
  }

  // A crashed game scribbles over its RAM, so the last save before that stays.
  flush() {
    if (!GAME.hasBattery || this.machine.sramWrites === this.savedWrites || this.machine.hasCrashed) return;
    this.savedWrites = this.machine.sramWrites;
    this.framesUnsaved = 0;
    this.write(this.lastGood = this.machine.save);
  }

  // The game's save as it stands; after a crash, as it last was.
  get latest() {
    return this.machine.hasCrashed ? this.lastGood : this.machine.save;
  }
}

// Why those bytes are no save of this game, if that can be told. A .sav has no mark of its game.
function whyNoSave(bytes, rom) {
  if (splitSave(bytes).sram.length !== GAME.sramSize)
    return `This game's saves have ${GAME.sramSize.toLocaleString("en")} bytes.`;
  const logo = [0x104, 0x134];
  if (bytes.slice(...logo).join() === rom.slice(...logo).join()) return "It is a ROM.";
}
