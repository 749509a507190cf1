// Shows the picture: video through Media Source Extensions, and JPEGs for stills or where video will not play.

const TYPE = 'video/mp4; codecs="avc1.42C01F"';
const [KEY, DELTA, STILL] = [0, 1, 3];
const HEADER_BYTES = 5;
/** Seconds of video in hand: past the first it plays faster, and past the second it jumps. */
const [HURRY, JUMP] = [0.12, 0.45];
/** Safari stalls at each change of rate, so it speeds up at most once in this many milliseconds. */
const RATE_GAP = 3000;
/** Less than any frame lasts, in seconds. */
const ROUNDING = 0.0005;
/** A browser that has shown nothing after this many frames never will. */
const PATIENCE_FRAMES = 150;

export class Player {
  #video = /** @type {HTMLVideoElement} */ (document.getElementById("video"));
  #still = /** @type {HTMLImageElement} */ (document.getElementById("still"));
  #Source = window.MediaSource ?? window.ManagedMediaSource;
  #canPlay = this.#Source?.isTypeSupported(TYPE) ?? false;
  /** @type {SourceBuffer | null} */
  #buffer = null;
  #isOpening = false;
  /** @type {{ isKey: boolean, bytes: Uint8Array<ArrayBuffer> }[]} */
  #queue = [];
  /** Where the buffered key frames are. @type {number[]} */
  #keys = [];
  /** The still covers the video until that has played past here. */
  #coverUntil = Infinity;
  #unplayed = 0;
  #images = 0;
  #rateChanged = -Infinity;
  #onChange;

  /** @param {() => void} onChange Called when `medium` has changed. */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#video.onerror = () => this.#giveUp();
    this.#video.ontimeupdate = () => {
      this.#unplayed = 0;
      if (!this.#video.requestVideoFrameCallback) this.#uncover(this.#video.currentTime);
    };
    /** @type {VideoFrameRequestCallback} */
    const onFrame = (_, frame) => {
      this.#uncover(frame.mediaTime);
      this.#video.requestVideoFrameCallback(onFrame);
    };
    this.#video.onloadstart = () => this.#video.requestVideoFrameCallback?.(onFrame);
    document.addEventListener("visibilitychange", onChange);
  }

  /** What to ask the server for. */
  get medium() {
    if (document.hidden) return "nothing";
    return this.#canPlay ? "video" : "jpeg";
  }

  /** @param {ArrayBuffer} packet */
  static isPicture(packet) {
    return new Uint8Array(packet)[0] <= STILL;
  }

  /** @param {ArrayBuffer} packet */
  take(packet) {
    const [kind] = new Uint8Array(packet, 0, 1);
    const bytes = new Uint8Array(packet, HEADER_BYTES);
    document.body.dataset.showing = kind === STILL ? "still" : kind > DELTA ? "jpeg" : "video";
    if (kind > DELTA) return this.#showImage(bytes);
    if (!this.#canPlay) return;
    this.#images += 1;
    if (++this.#unplayed > PATIENCE_FRAMES) return this.#giveUp();
    this.#queue.push({ isKey: kind === KEY, bytes });
    if (!this.#isOpening) this.#open();
    this.#feed();
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  async #showImage(bytes) {
    const number = ++this.#images;
    const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" })) });
    await image.decode().catch(() => null);
    // Something newer may have come meanwhile.
    if (number !== this.#images) return URL.revokeObjectURL(image.src);
    URL.revokeObjectURL(this.#still.src);
    Object.assign(this.#still, { src: image.src, hidden: false });
    this.#coverUntil = Infinity;
  }

  #open() {
    this.#isOpening = true;
    const source = new this.#Source();
    const onOpen = () => {
      URL.revokeObjectURL(this.#video.src);
      this.#buffer = source.addSourceBuffer(TYPE);
      // Closes the gaps that skipped frames and changes of view would leave.
      this.#buffer.mode = "sequence";
      this.#buffer.onupdateend = () => {
        this.#keepUp();
        this.#feed();
      };
      this.#feed();
    };
    source.addEventListener("sourceopen", onOpen, { once: true });
    this.#video.src = URL.createObjectURL(source);
    this.#play();
  }

  get #end() {
    const { buffered } = this.#video;
    return buffered.length ? buffered.end(buffered.length - 1) : 0;
  }

  #feed() {
    if (!this.#buffer || this.#buffer.updating || !this.#canPlay) return;
    try {
      if (this.#keys.length > 2 && this.#keys[2] < this.#video.currentTime) {
        this.#keys.shift();
        return this.#buffer.remove(0, this.#keys[0] - ROUNDING);
      }
      const frame = this.#queue.shift();
      if (!frame) return;
      // A key frame may start another stream, whose times could pass for those of this one.
      if (frame.isKey) this.#keys.push((this.#buffer.timestampOffset = this.#end));
      this.#coverUntil = Math.min(this.#coverUntil, this.#end);
      this.#buffer.appendBuffer(frame.bytes);
    } catch {
      this.#giveUp();
    }
  }

  #keepUp() {
    const video = this.#video;
    const ahead = this.#end - video.currentTime;
    // A jump decodes from the last key frame, so it is worth it only if that is near, or the lag long.
    const key = this.#keys[this.#keys.length - 1] ?? 0;
    if (ahead > JUMP && !video.seeking && (key > video.currentTime || ahead > 4 * JUMP)) {
      video.currentTime = this.#end - HURRY / 2;
    }
    const rate = ahead > JUMP ? 2 : ahead > HURRY ? 1.25 : 1;
    const maySpeedUp = performance.now() - this.#rateChanged > RATE_GAP;
    if (rate > video.playbackRate ? maySpeedUp : rate === 1 && video.playbackRate !== 1) {
      video.playbackRate = rate;
      this.#rateChanged = performance.now();
    }
    if (video.paused) this.#play();
  }

  /** A phone that is saving power refuses. */
  #play() {
    this.#video.play().catch((error) => error.name === "NotAllowedError" && this.#giveUp());
  }

  /** @param {number} time Of the frame that is showing. */
  #uncover(time) {
    if (time + ROUNDING >= this.#coverUntil) this.#still.hidden = true;
  }

  #giveUp() {
    if (!this.#canPlay) return;
    this.#canPlay = false;
    this.#queue = [];
    this.#onChange();
  }
}
