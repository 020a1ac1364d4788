import type { Scene } from "../../generated/api";
import { once } from "../engine/lane";
import type { Bench } from "../tools/tool";
import { sentence } from "../ui/format";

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

export async function saveFile(bench: Bench, scene = bench.project.scene): Promise<void> {
  try {
    download(
      `${stemOf(scene)}.levelscope.json`,
      new Blob([await once("writeScene", scene)], { type: "application/json" }),
    );
  } catch (error) {
    bench.tell({ text: `No file was saved. ${sentence((error as Error).message)}`, alert: true });
  }
}
