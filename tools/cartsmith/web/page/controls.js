// Keys, gamepads and fingers, as the console's eight buttons.

const KEYS = {
  arrowright: "right", arrowleft: "left", arrowup: "up", arrowdown: "down",
  x: "a", a: "a", z: "b", s: "b", shift: "select", backspace: "select", enter: "start",
};
// These belong to the page while one of its buttons has the focus.
const MENU_KEYS = ["enter", "shift", " "];
// In a frame, these would scroll the page around it.
const SCROLLING_KEYS = [" ", "pageup", "pagedown", "home", "end"];
// By their numbers in the standard layout. Its 0 is the lower button, where a Game Boy has B.
const GAMEPAD = { 1: "a", 3: "a", 0: "b", 2: "b", 8: "select", 9: "start", 12: "up", 13: "down", 14: "left", 15: "right" };
// Even the quickest tap lasts this many frames, so that the game sees it.
const SHORTEST_PRESS = 2;

// A keyboard in another script has no X, so there the key's place counts.
const keyName = (event) => (/^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();

// x and y run from -1 to 1. The four straight directions get wider slices than the diagonals.
function directions(x, y, deadZone) {
  const least = Math.max(Math.abs(x), Math.abs(y)) * 0.55;
  if (Math.hypot(x, y) < deadZone) return [];
  return Object.entries({ right: x, left: -x, up: -y, down: y }).filter(([, far]) => far > least).map(([name]) => name);
}

function buttonsUnder({ clientX, clientY }) {
  const area = document.elementFromPoint(clientX, clientY)?.closest(".touch");
  if (!area) return null;
  const box = area.getBoundingClientRect();
  const x = (clientX - box.left) / box.width * 2 - 1, y = (clientY - box.top) / box.height * 2 - 1;
  if (area.id === "pad") return directions(x, y, 0.16);
  // A thumb right between A and B presses both.
  if (area.id === "actions") return Math.hypot(x, y) < 0.12 ? ["a", "b"] : [x > y / 2 ? "a" : "b"];
  return [area.id];
}

function gamepadButtons() {
  let pads = [];
  try {
    pads = [...navigator.getGamepads()].filter(Boolean);
  } catch {} // A frame may be denied gamepads.
  return pads.flatMap((pad) => [
    ...Object.entries(GAMEPAD).filter(([number]) => pad.buttons[number]?.pressed).map(([, name]) => name),
    ...directions(pad.axes[0] ?? 0, pad.axes[1] ?? 0, 0.5),
  ]);
}

class Controls {
  // What each key, each finger and the gamepads hold.
  holders = new Map();
  framesOwed = {};

  // `onPress` is called as a button goes down. If it returns true, the game does not get the press.
  constructor(onPress) {
    this.onPress = onPress;
    addEventListener("keydown", (event) => {
      const key = keyName(event), button = KEYS[key];
      const isForMenu = MENU_KEYS.includes(key) && event.target.closest?.("button");
      if (event.ctrlKey || event.metaKey || event.altKey || isForMenu) return;
      if (button || SCROLLING_KEYS.includes(key)) event.preventDefault();
      if (button && !event.repeat) this.hold(event.code, [button]);
    });
    addEventListener("keyup", (event) => this.release(event.code));
    addEventListener("blur", () => this.releaseAll());
    addEventListener("pointerdown", (event) => {
      const buttons = buttonsUnder(event);
      if (buttons) this.hold(event.pointerId, buttons);
      if (event.pointerType === "touch") document.body.classList.add("has-touch");
    });
    addEventListener("pointermove", (event) => {
      const before = this.holders.get(event.pointerId);
      // A thumb that drifts off its button still holds it.
      if (before) this.hold(event.pointerId, buttonsUnder(event) ?? before.buttons);
    });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => this.release(event.pointerId));
    for (const area of document.querySelectorAll(".touch"))
      for (const type of ["contextmenu", "touchstart"]) area.addEventListener(type, (event) => event.preventDefault());
    document.body.classList.toggle("has-touch", matchMedia("(pointer: coarse)").matches);
  }

  hold(holder, buttons) {
    const before = this.holders.get(holder), pressed = buttons.filter((name) => !before?.buttons.includes(name));
    const isSpent = before?.isSpent || (pressed.length > 0 && this.onPress());
    if (!isSpent) for (const name of pressed) this.framesOwed[name] = SHORTEST_PRESS;
    this.holders.set(holder, { buttons, isSpent });
    this.show();
  }

  release(holder) {
    if (this.holders.delete(holder)) this.show();
  }

  releaseAll() {
    this.holders.clear();
    this.show();
  }

  pollGamepads() {
    const buttons = gamepadButtons();
    if (buttons.length) this.hold("gamepad", buttons);
    else this.release("gamepad");
  }

  isHeld(name) {
    return [...this.holders.values()].some(({ buttons, isSpent }) => !isSpent && buttons.includes(name));
  }

  show() {
    for (const shape of document.querySelectorAll("[data-button]"))
      shape.classList.toggle("down", this.isHeld(shape.dataset.button));
  }

  // The buttons of the next frame, a bit each.
  takeFrame() {
    return GAME.buttons.reduce((bits, name, bit) => {
      const isOwed = this.framesOwed[name] > 0 && this.framesOwed[name]--;
      return isOwed || this.isHeld(name) ? bits | 1 << bit : bits;
    }, 0);
  }
}
