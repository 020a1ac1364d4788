import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Output,
  QUALITY_VERY_HIGH,
  WebMOutputFormat,
} from "mediabunny";
import type { Clock } from "../clock";
import type { Workbench } from "../workbench";
import { MapPicture } from "./map-picture";

const FRAMES_A_SECOND = 24;
/** A run that takes longer at the chosen speed is sped up. */
const LONGEST_SECONDS = 15;
/** The last frame stays this long. */
const HOLD_SECONDS = 1.5;

/** The whole timeline. Each frame waits for its answers, so a slow machine makes the same film. */
export async function record(
  bench: Workbench,
  clock: Clock,
  progress: (share: number) => void,
  signal: AbortSignal,
): Promise<Blob> {
  const codec = await getFirstEncodableVideoCodec(["vp9", "vp8"]);
  if (!codec)
    throw new Error("this browser encodes no WebM video here. It needs an https:// address, or localhost");
  await bench.settled();
  const frames = Math.max(
    1,
    Math.ceil(FRAMES_A_SECOND * Math.min(clock.duration / clock.rate, LONGEST_SECONDS)),
  );
  const picture = new MapPicture(bench, 1);
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  try {
    const canvas = await picture.draw();
    const source = new CanvasSource(canvas, { codec, bitrate: QUALITY_VERY_HIGH });
    output.addVideoTrack(source);
    await output.start();
    for (let frame = 0; frame <= frames + HOLD_SECONDS * FRAMES_A_SECOND; frame++) {
      signal.throwIfAborted();
      if (frame <= frames) {
        clock.peek = (frame / frames) * clock.duration;
        await bench.settled();
        await picture.draw(canvas);
        progress(frame / frames);
      }
      await source.add(frame / FRAMES_A_SECOND, 1 / FRAMES_A_SECOND);
    }
    await output.finalize();
    return new Blob([output.target.buffer ?? ""], { type: "video/webm" });
  } finally {
    if (output.state === "started") await output.cancel();
    clock.peek = undefined;
    picture.close();
    bench.changed();
  }
}
