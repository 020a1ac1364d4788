// Numbers as the page shows them.
import type { Settings } from "../../generated/api";

const formats = new Map<number, Intl.NumberFormat>();

function upTo(decimals: number, value: number): string {
  const format = formats.get(decimals) ?? new Intl.NumberFormat("en", { maximumFractionDigits: decimals });
  formats.set(decimals, format);
  return format.format(value);
}

/** Three significant digits, but never fewer than the whole part has. */
export function figure(value: number): string {
  return upTo(value > 0 ? Math.max(0, Math.min(2 - Math.floor(Math.log10(value)), 20)) : 0, value);
}

export function metres(value: number): string {
  return `${figure(value)} m`;
}

export function squareMetres(value: number): string {
  return value > 0 && value < 0.001 ? "under 0.001 m²" : `${figure(value)} m²`;
}

export function duration(seconds: number): string {
  if (seconds < 119.5) return `${seconds < 0.01 ? figure(seconds) : upTo(seconds < 10 ? 2 : 1, seconds)} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min${whole % 60 ? ` ${whole % 60} s` : ""}`;
  const minutes = Math.round(whole / 60);
  return `${upTo(0, Math.floor(minutes / 60))} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

/** Says 100% only of everything, and 0% only of nothing. */
export function percent(share: number, decimals = 1): string {
  if (share <= 0 || share >= 1) return share <= 0 ? "0%" : "100%";
  const [value, least] = [100 * share, 10 ** -decimals];
  if (value < least) return `<${least.toFixed(decimals)}%`;
  return value > 100 - least ? `>${(100 - least).toFixed(decimals)}%` : `${value.toFixed(decimals)}%`;
}

export function count(amount: number, noun: string): string {
  return `${upTo(0, amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Messages from the engine are written to follow a file's name, or to stand after "error:". */
export function sentence(message: string): string {
  // A file's or a host's name keeps its case.
  return /^\S+\.\w/.test(message) ? `${message}.` : `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

export function guessedScale({ scale_is_guess, metres_per_unit }: Settings): string {
  return scale_is_guess
    ? `Lengths and times take one unit as ${metres(metres_per_unit)}, which is a guess.`
    : "";
}
