export const RATES = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024];

/** Unless the user picks a speed, a run plays at the slowest that takes no longer than this. */
const COMFORTABLE_SECONDS = 45;

/** The playhead of one timeline, in the level's seconds. */
export class Clock {
  duration = 0;
  playing = false;
  chosenRate: number | undefined;
  /** A moment to show for now, as under a hovering pointer. The run waits, and then goes on where it was. */
  peek: number | undefined;
  #time = 0;

  /** A run that is briefly shorter, during a drag, does not lose the playhead. */
  get time(): number {
    return Math.min(this.peek ?? this.#time, this.duration);
  }

  /** Where the playhead rests, if it is not playing. */
  get paused(): number | undefined {
    const time = Math.min(this.#time, this.duration || Number.POSITIVE_INFINITY);
    return this.playing || !Number.isFinite(time) ? undefined : time;
  }

  get rate(): number {
    const comfortable = (rate: number): boolean => rate >= 1 && this.duration / rate <= COMFORTABLE_SECONDS;
    return this.chosenRate ?? RATES.find(comfortable) ?? Math.max(...RATES);
  }

  /** Starts over. A reader who asks for reduced motion gets the end, paused. */
  restart(autoplay: boolean): void {
    this.#time = autoplay ? 0 : Number.POSITIVE_INFINITY;
    this.playing = autoplay;
  }

  /** Takes a time and a speed from a link. */
  restore(time: number | undefined, rate: number | undefined): void {
    if (time !== undefined) this.seek(time);
    this.chosenRate = RATES.find((each) => each === rate);
  }

  /** From the start, if it has reached the end. */
  play(): void {
    if (this.#time >= (this.duration || Number.POSITIVE_INFINITY)) this.#time = 0;
    this.playing = true;
  }

  pause(time = this.#time): void {
    this.seek(time);
  }

  toggle(): void {
    if (this.playing) this.pause();
    else this.play();
  }

  seek(time: number): void {
    this.#time = Math.max(0, time);
    this.playing = false;
  }

  advance(realSeconds: number): void {
    if (!this.playing || this.duration === 0 || this.peek !== undefined) return;
    this.#time += realSeconds * this.rate;
    if (this.#time >= this.duration) this.seek(Number.POSITIVE_INFINITY);
  }
}
