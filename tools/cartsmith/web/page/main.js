// Runs the game at its own speed on any screen, and wires up the page.

// A page that is later than this gives up the lost time.
const MOST_LATE_MS = 100;
const BEZEL = 6, LARGEST_SAVE = 256 * 1024;
const CANNOT_SAVE = "This page cannot save: the browser blocks its storage, or that is full. To keep your game, download the save before you leave.";

const byId = (id) => document.getElementById(id);
const canvas = byId("screen"), pen = canvas.getContext("2d"), picture = pen.createImageData(WIDTH, HEIGHT);
const rom = fromBase64(GAME.rom), speaker = new Speaker();
let compiled, machine, recording, saveBeforeLoad, isPaused = false, lastTime = null, owedMs = 0;

// Notices, by subject. The latest shows, and closing it brings back the one before.
const notices = new Map();

function notify(subject, text, choices = { OK() {} }) {
  notices.delete(subject);
  if (text) notices.set(subject, { subject, text, choices });
  const shown = [...notices.values()].pop(), [words, row] = byId("notice").children;
  byId("notice").hidden = !shown;
  words.textContent = shown?.text ?? "";
  row.replaceChildren(...Object.entries(shown?.choices ?? {}).map(([label, choose]) => {
    const onclick = () => { notify(shown.subject); choose(); };
    return Object.assign(document.createElement("button"), { textContent: label, onclick });
  }));
}

const battery = new Battery((state) => {
  const line = byId("save-state");
  line.dataset.kept ??= line.textContent;
  line.textContent = { kept: line.dataset.kept, blocked: CANNOT_SAVE, overtaken: "Another tab is saving this game." }[state];
  if (state !== "overtaken") return notify("save", state === "blocked" && CANNOT_SAVE);
  notify("save", "This game was saved in another tab, so this tab has stopped saving.", {
    "Use that save": () => switchOn(battery.read()),
    "Keep this game": () => battery.write(battery.latest, true),
  });
});

async function switchOn(save) {
  machine = new Machine(await WebAssembly.instantiate(compiled), rom, save);
  recording = new Recording(machine);
  battery.watch(machine);
  notify("crash");
  showPanel(false);
}

function restart() {
  battery.flush();
  return switchOn(GAME.hasBattery ? battery.latest : new Uint8Array());
}

function download(suffix, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: GAME.name + suffix }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const downloadRecording = () => download("-recording.txt", recording.text);

async function loadSave(file) {
  const bytes = new Uint8Array(await file.slice(0, LARGEST_SAVE).arrayBuffer()), why = whyNoSave(bytes, rom);
  if (why) {
    showPanel(false);
    return notify("refusal", `${file.name} is not a save of this game. ${why} Your save is kept.`);
  }
  notify("refusal");
  // Undo goes back to the player's own save, however many files are tried.
  if (!notices.has("load")) saveBeforeLoad = battery.state === "overtaken" ? battery.read() : battery.latest;
  const use = (save) => { battery.write(save, true); return switchOn(save); };
  await use(bytes);
  notify("load", `Loaded ${file.name}.`, { OK() {}, Undo: () => use(saveBeforeLoad) });
}

function pause(now) {
  isPaused = now;
  lastTime = null;
  byId("paused").hidden = !now;
  byId("pause").setAttribute("aria-pressed", now);
  if (now) battery.flush();
}

// Where the panel covers the game, the game waits.
function showPanel(open) {
  byId("panel").classList.toggle("open", open);
  byId("menu").setAttribute("aria-expanded", open);
  pause(open);
}

// A press while the game is paused only lets it go on.
const controls = new Controls(() => {
  const wasPaused = isPaused;
  speaker.wake();
  if (wasPaused) showPanel(false);
  return wasPaused;
});

function animate(time) {
  requestAnimationFrame(animate);
  controls.pollGamepads();
  if (isPaused || document.hidden || machine.hasCrashed) return;
  owedMs = Math.min(owedMs + time - (lastTime ?? time), MOST_LATE_MS);
  lastTime = time;
  if (owedMs <= 0) return;
  while (owedMs > 0 && !machine.hasCrashed) {
    const held = controls.takeFrame();
    recording.addFrame(held);
    owedMs -= machine.play(held);
    speaker.play(machine.samples);
    battery.afterFrame();
  }
  machine.paint(picture.data);
  pen.putImageData(picture, 0, 0);
  if (machine.hasCrashed)
    notify("crash", "The game has crashed. A recording shows its author how.", { "Download recording": downloadRecording, Restart: restart });
}

// Each of the game's pixels gets a whole number of the screen's.
function fitScreen() {
  const room = byId("stage").getBoundingClientRect(), ratio = devicePixelRatio;
  const fits = (side, pixels) => Math.floor((side - 2 * BEZEL) * ratio / pixels);
  const scale = Math.max(1, Math.min(fits(room.width, WIDTH), fits(room.height, HEIGHT))) / ratio;
  canvas.style.width = `${WIDTH * scale}px`;
  canvas.style.height = `${HEIGHT * scale}px`;
}

const ACTIONS = {
  pause: () => (isPaused ? showPanel(false) : pause(true)),
  paused: () => showPanel(false),
  mute: () => byId("mute").setAttribute("aria-pressed", speaker.isMuted = !speaker.isMuted),
  "full-screen": () => document.fullscreenEnabled && (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  menu: () => showPanel(!byId("panel").classList.contains("open")),
  "download-save": () => download(".sav", battery.latest),
  "load-save": () => byId("save-file").click(),
  "download-recording": downloadRecording,
  restart,
};
const SHORTCUTS = { p: "pause", m: "mute", f: "full-screen", escape: "paused" };

function listen() {
  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    ACTIONS[button?.id]?.();
    if (event.detail) button?.blur(); // After a click, Enter must still be Start.
  });
  addEventListener("keydown", (event) => {
    if (!(event.repeat || event.ctrlKey || event.metaKey || event.altKey)) ACTIONS[SHORTCUTS[keyName(event)]]?.();
  });
  byId("save-file")?.addEventListener("change", async ({ target }) => {
    if (target.files.length) await loadSave(target.files[0]);
    target.value = "";
  });
  // A finger's press counts for the browser only once it lifts.
  for (const type of ["keydown", "pointerup", "touchend"]) addEventListener(type, () => speaker.wake());
  // In a frame, keys arrive only once it has the focus.
  addEventListener("pointerdown", () => focus());
  document.addEventListener("visibilitychange", () => {
    lastTime = null;
    controls.releaseAll();
    battery.flush();
  });
  addEventListener("pagehide", () => battery.flush());
  document.addEventListener("fullscreenchange", () => {
    const isFull = Boolean(document.fullscreenElement);
    document.body.classList.toggle("is-full", isFull);
    byId("full-screen").setAttribute("aria-pressed", isFull);
  });
}

byId("full-screen").hidden = !document.fullscreenEnabled;
new ResizeObserver(fitScreen).observe(byId("stage"));
addEventListener("resize", fitScreen);
try {
  compiled = await WebAssembly.compile(fromBase64(GAME.machine));
  await switchOn(battery.read());
  listen();
  focus();
  requestAnimationFrame(animate);
} catch (error) {
  notify("start", `This browser cannot run the game, which needs WebAssembly. ${error.message}`, {});
}
