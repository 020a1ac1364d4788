import type { Scene } from "../../generated/api";
import { writeScene } from "../../generated/levelscope.js";

/** A scene's name as a file name that needs no escaping in an address. */
export function stemOf({ name }: Scene): string {
  return (
    name
      .replace(/[^\p{L}\p{N}_]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 80) || "level"
  );
}

export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function saveFile(scene: Scene): void {
  download(`${stemOf(scene)}.levelscope.json`, new Blob([writeScene(scene)], { type: "application/json" }));
}
