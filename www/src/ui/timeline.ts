import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { type Clock, RATES } from "../clock";
import type { Chart, ChartSpec } from "./chart";
import { swatch } from "./controls";
import { duration } from "./format";
import { iconButton } from "./icons";

const STEPS = 1000;

/** The chart, and under it the controls that drive it. */
export function timeline(
  clock: Clock,
  chart: Chart | undefined,
  spec: ChartSpec | undefined,
  changed: () => void,
): TemplateResult {
  const number = (event: Event): number => Number((event.target as HTMLInputElement).value);
  const play = (): void => {
    clock.toggle();
    changed();
  };
  const scrub = (event: Event): void => {
    clock.seek((number(event) / STEPS) * clock.duration);
    changed();
  };
  const setRate = (event: Event): void => {
    clock.chosenRate = number(event);
    changed();
  };
  const idle = clock.duration === 0;
  const playing = clock.playing && !idle;
  return html`<section class="dock card ${chart ? "" : "bare"}" aria-label="Timeline">
    <header>
      <h3>${spec?.title ?? "Timeline"}</h3>
      <p class="note">${spec?.note}</p>
      <ul class="curves">${spec?.curves.map(({ name, colour }) => html`<li>${swatch(colour, "line")}${name}</li>`)}</ul>
    </header>
    ${chart?.element}
    <div class="transport">
      ${iconButton(playing ? "pause" : "play", playing ? "Pause" : "Play", play, { disabled: idle })}
      <input type="range" aria-label="Time" aria-valuetext=${duration(clock.time)} max=${STEPS} ?disabled=${idle}
        .value=${live(String(idle ? 0 : Math.round((STEPS * clock.time) / clock.duration)))} @input=${scrub} />
    </div>
    <div class="clock">
      <span role="timer">${duration(clock.time)}</span>
      <select aria-label="Playback speed" title="Playback speed" @change=${setRate}>
        ${RATES.map((rate) => html`<option value=${rate} .selected=${rate === clock.rate}>${rate}×</option>`)}
      </select>
    </div>
  </section>`;
}
