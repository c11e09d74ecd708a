// Plays each frame's samples right after the last frame's.

const RATE = 48000;
// The silence that covers a late frame, and the most by which sound may lag, in samples.
const LEAD = 0.06 * RATE, MOST_LAG = 0.2 * RATE;

class Speaker {
  isMuted = false;
  queuedUntil = 0;

  // A browser lets a page make sound only from a press on.
  wake() {
    this.context ??= window.AudioContext && new AudioContext({ sampleRate: RATE });
    if (this.context && this.context.state !== "running") this.context.resume();
  }

  play(samples) {
    if (this.isMuted || this.context?.state !== "running" || !samples.length) return;
    const now = Math.ceil(this.context.currentTime * RATE), length = samples.length / 2;
    if (this.queuedUntil < now) this.queuedUntil = now + LEAD;
    if (this.queuedUntil > now + MOST_LAG) return;
    const buffer = this.context.createBuffer(2, length, RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let at = 0; at < length; at++) channel[at] = samples[2 * at + side] / 32768;
    }
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.start(this.queuedUntil / RATE);
    this.queuedUntil += length;
  }
}
