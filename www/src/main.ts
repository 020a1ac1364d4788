import logo from "../icon.svg";
import { App } from "./app";
import { fileNamedBy, levelAt } from "./document/address";
import { startEngine } from "./engine/start";
import { Studio } from "./studio";
import { sentence } from "./ui/format";

/** The offline copy is ten times the first screen, so it waits until that is drawn. */
const OFFLINE_DELAY_MS = 1500;
const status = document.createElement("p");

function fail(lead: string, error: unknown): void {
  status.role = "alert";
  const heading = Object.assign(document.createElement("strong"), { textContent: lead });
  status.replaceChildren(
    Object.assign(new Image(44, 44), { src: logo, alt: "" }),
    heading,
    sentence(error instanceof Error ? error.message : String(error)),
  );
  document.body.replaceChildren(status);
}

async function start(): Promise<void> {
  await startEngine();
  customElements.define("levelscope-app", App);
  const studio = new Studio();
  // Another link, pasted into this tab, opens as it would in a new one.
  addEventListener("hashchange", () => studio.autosave.flush().then(() => location.reload()));
  try {
    const host = location.hash ? fileNamedBy(location.hash)?.host : undefined;
    status.textContent = `Loading the level from ${host}…`;
    if (host) document.body.replaceChildren(status);
    await studio.resume(location.hash ? await levelAt(location.hash, studio.files) : undefined);
  } catch (error) {
    fail("This level cannot be opened", error);
    const away = Object.assign(document.createElement("a"), { href: location.pathname });
    away.textContent = "Open Levelscope without it";
    return status.append(away);
  }
  document.body.replaceChildren(new App(studio));
  // Where a browser forbids it, the page just needs its connection.
  const keepOffline = (): unknown => navigator.serviceWorker?.register("offline.js").catch(() => {});
  if (import.meta.env.PROD) setTimeout(keepOffline, OFFLINE_DELAY_MS);
}

start().catch((error: unknown) => fail("Levelscope cannot start", error));
