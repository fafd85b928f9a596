// Plays clips and loops through WebAudio.

import { RAIN, loopLayers, stepLayers } from "./clips.js";
import { SAMPLE_RATE, oneShot, seamless } from "./synthesis.js";

/** @typedef {{ clip: string, source: AudioBufferSourceNode, gain: GainNode }} Playing */

/** How quickly a loop follows a change, in seconds. */
const GLIDE = 0.05;
const RAIN_KEY = -1;

export class Mixer {
  /** @type {{ context: AudioContext, master: AudioNode } | undefined} */
  #output;
  /** @type {Map<string, AudioBuffer>} */
  #buffers = new Map();
  /** @type {Map<number, Playing>} */
  #loops = new Map();

  /**
   * Browsers allow sound only after a key or a tap, so call this on one.
   * @param {boolean} audible
   */
  setAudible(audible) {
    if (!audible) {
      this.#output?.context.suspend();
      return;
    }
    if (!this.#output) {
      const context = new AudioContext();
      const master = new DynamicsCompressorNode(context, { threshold: -12 });
      master.connect(context.destination);
      this.#output = { context, master };
    }
    this.#output.context.resume();
  }

  /**
   * @param {string} clip
   * @param {number} volume
   * @param {number} pitch
   * @param {number} pan From -1, on the left, to 1.
   */
  play(clip, volume, pitch, pan) {
    if (this.#output?.context.state !== "running") return;
    const { context, master } = this.#output;
    const buffer = this.#buffer(`step ${clip}`, () => oneShot(stepLayers(clip), clip));
    const source = new AudioBufferSourceNode(context, { buffer, playbackRate: pitch });
    source
      .connect(new GainNode(context, { gain: volume }))
      .connect(new StereoPannerNode(context, { pan }))
      .connect(master);
    source.start();
  }

  /**
   * Starts the loop with this key, or changes it.
   * @param {number} key
   * @param {string} clip
   * @param {number} volume
   * @param {number} pitch
   * @param {typeof RAIN} [layers] What it is made of, if not what its name suggests.
   */
  loop(key, clip, volume, pitch, layers) {
    if (this.#output?.context.state !== "running") return;
    const { context, master } = this.#output;
    let playing = this.#loops.get(key);
    if (playing?.clip !== clip) {
      this.stop(key);
      const buffer = this.#buffer(`loop ${clip}`, () => seamless(layers ?? loopLayers(clip), clip));
      const source = new AudioBufferSourceNode(context, { buffer, loop: true });
      const gain = new GainNode(context, { gain: 0 });
      source.connect(gain).connect(master);
      // Four wheels that played one clip in step would sound like one, through a pipe.
      source.start(0, Math.random() * buffer.duration);
      playing = { clip, source, gain };
      this.#loops.set(key, playing);
    }
    playing.gain.gain.setTargetAtTime(volume, context.currentTime, GLIDE);
    playing.source.playbackRate.setTargetAtTime(pitch, context.currentTime, GLIDE);
  }

  /** @param {number} key */
  stop(key) {
    const playing = this.#loops.get(key);
    if (!playing) return;
    const now = playing.gain.context.currentTime;
    playing.gain.gain.setTargetAtTime(0, now, GLIDE);
    playing.source.stop(now + 6 * GLIDE);
    this.#loops.delete(key);
  }

  stopAll() {
    for (const key of this.#loops.keys()) this.stop(key);
  }

  /** @param {number} amount From 0 to 1. */
  setRain(amount) {
    if (amount > 0) this.loop(RAIN_KEY, "rain", amount, 1, RAIN);
    else this.stop(RAIN_KEY);
  }

  /** @type {(key: string, synthesise: () => Float32Array<ArrayBuffer>) => AudioBuffer} */
  #buffer(key, synthesise) {
    let buffer = this.#buffers.get(key);
    if (!buffer) {
      const samples = synthesise();
      buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
      buffer.copyToChannel(samples, 0);
      this.#buffers.set(key, buffer);
    }
    return buffer;
  }
}
