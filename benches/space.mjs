// `node benches/space.mjs PEERS [LEVEL.obj...]`, after `npm run build`: times rays and baking in Chromium, beside
// three-mesh-bvh and recast-navigation. PEERS is a folder where those two and three are installed.
// The levels must have y up, and be in metres. A generated town of 500,000 triangles is always added.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../www/build/chromium.mjs";
import { serve } from "../www/build/serve.mjs";

const [peersFolder, ...files] = process.argv.slice(2);

/** Rolling ground of 200 m by 200 m, with 1,600 blocks of many heights on it. */
function town() {
  const [lines, side] = [[], 491];
  for (let i = 0; i < side * side; i++) {
    const [x, z] = [i % side, Math.floor(i / side)].map((step) => (200 * step) / (side - 1));
    lines.push(`v ${x.toFixed(3)} ${(Math.sin(x / 9) + Math.cos(z / 7)).toFixed(3)} ${z.toFixed(3)}`);
    if (i % side > 0 && i > side) lines.push(`f ${i - side} ${i} ${i + 1} ${i - side + 1}`);
  }
  for (let i = 0; i < 1600; i++) {
    const [x, z, top] = [0.7548776662, 0.569840291, 0.618034].map((step) => (i * step) % 1);
    for (let corner = 0; corner < 8; corner++)
      lines.push(
        `v ${197 * x + 1.5 * (corner & 1)} ${corner & 2 ? 5 * top : -2} ${197 * z + 2 * (corner >> 2)}`,
      );
    for (const face of ["2673", "0154", "0231", "4576", "0462", "1375"])
      lines.push(`f ${[...face].map((corner) => corner - 8).join(" ")}`);
  }
  return lines.join("\n");
}

/** Runs in the page. Each time is the best of three, in milliseconds. */
async function race({ url, text }) {
  const load = async (module) => {
    const glue = await import(`${url}${module}.js`);
    const module_or_path = await (await fetch(`${url}${module}_bg.wasm`)).arrayBuffer();
    return { ...glue, memory: (await glue.default({ module_or_path })).memory };
  };
  const [full, importer] = [await load("full"), await load("importer")];
  const [three, { MeshBVH }, recast, { generateSoloNavMesh }] = await Promise.all(
    ["three", "three-mesh-bvh", "@recast-navigation/core", "@recast-navigation/generators"].map(
      (name) => import(name),
    ),
  );
  await recast.init();
  const best = (work) => {
    const runs = [0, 1, 2].map(() => [performance.now(), work(), performance.now()]);
    return [Math.min(...runs.map(([from, , to]) => to - from)), runs[0][1]];
  };
  const bytes = new TextEncoder().encode(text);
  let marks = [];
  const bakes = [];
  const [open, { scene, space }] = best(() => {
    marks = [];
    const imported = importer.importLevel(["level.obj"], [bytes], { up: "y" }, undefined, (share) =>
      marks.push([share, performance.now()]),
    );
    bakes.push(marks.find(([share]) => share >= 0.85)[1] - marks[0][1]);
    return imported;
  });
  const ask = (engine, request) => engine.start(request).step(1e9);
  const [start, engine] = best(() => {
    const started = new full.Engine(scene.level, scene.settings);
    ask(started, { type: "view", cameras: [], shapes: false });
    return started;
  });

  const { triangles } = ask(engine, { type: "solid" });
  const yUp = Float32Array.from(triangles, (_, i) => triangles[i + [0, 1, -1][i % 3]]);
  const indices = Uint32Array.from({ length: yUp.length / 3 }, (_, i) => i + [0, 1, -1][i % 3]);
  const { cell, body } = space;
  const rise = body.height / 36;
  const config = {
    cs: cell,
    ch: rise,
    walkableSlopeAngle: body.slope,
    walkableHeight: 36,
    walkableClimb: Math.round(body.step / rise),
    walkableRadius: Math.ceil(body.radius / cell - 1e-6),
    maxEdgeLen: Math.floor(12 / cell),
    minRegionArea: Math.sqrt(0.5) / cell,
    detailSampleMaxError: 2,
  };
  const [theirBake, baked] = best(() => {
    const { success, navMesh } = generateSoloNavMesh(yUp, indices, config);
    navMesh?.destroy();
    return success;
  });

  const { vertices, triangles: floor } = scene.level.terrain;
  const places = Array.from({ length: 400 }, (_, i) => {
    const corners = floor[Math.floor(((i * 0.618034) % 1) * floor.length)].map((index) => vertices[index]);
    const [x, y, z] = [0, 1, 2].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 3);
    return { at: [x, y], z };
  });
  const markers = { cameras: [], marks: [], teams: [{ name: "Eyes", spawns: places }] };
  const from = { named: { name: "Eyes", brief: { markers, settings: scene.settings } } };
  const [ours, { shares }] = best(() => ask(engine, { type: "shares", from, points: places }));
  const geometry = new three.BufferGeometry().setAttribute("position", new three.BufferAttribute(yUp, 3));
  const [tree, ray] = [new MeshBVH(geometry, { strategy: 2 }), new three.Ray()];
  const eyes = places.map(({ at: [x, z], z: y }) => new three.Vector3(x, y + 1.6, z));
  const sees = (eye, target) => {
    ray.origin.copy(eye);
    ray.direction.subVectors(target, eye).normalize();
    return eye === target || !tree.raycastFirst(ray, three.DoubleSide, 0, eye.distanceTo(target));
  };
  const [theirs, clear] = best(() =>
    eyes.reduce((sum, eye) => sum + eyes.filter((target) => sees(eye, target)).length, 0),
  );
  return {
    triangles: space.triangles,
    "open, ms": open,
    "engine and ray tree, ms": start,
    "importer's memory, MB": importer.memory.buffer.byteLength / 2 ** 20,
    "bake, ms": Math.min(...bakes),
    "recast-navigation, ms": baked ? theirBake : Number.NaN,
    "160,000 rays, ms": ours,
    "three-mesh-bvh, ms": theirs,
    "clear rays": 400 * shares.reduce((sum, share) => sum + share),
    "clear for three-mesh-bvh": clear,
  };
}

const open = { "access-control-allow-origin": "*" };
const [own, peers] = [await serve("www/generated"), await serve(join(peersFolder, "node_modules"), open)];
const imports = Object.fromEntries(
  [
    ["three", "build/three.module.js"],
    ["three-mesh-bvh", "build/index.module.js"],
    ["@recast-navigation/core", "dist/index.mjs"],
    ["@recast-navigation/generators", "dist/index.mjs"],
    ["@recast-navigation/wasm", "dist/recast-navigation.wasm-compat.js"],
  ].map(([name, file]) => [name, `${peers.url}${name}/${file}`]),
);
const browser = await chromium.launch(launchOptions);
for (const [name, text] of [
  ...files.map((file) => [basename(file), readFileSync(file, "utf8")]),
  ["town", town()],
]) {
  const page = await browser.newPage();
  const body = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
  await page.goto(`${own.url}full.js`);
  await page.setContent(body);
  const times = await page.evaluate(race, { url: own.url, text });
  console.log(
    name,
    Object.fromEntries(Object.entries(times).map(([key, value]) => [key, Number(value.toFixed(1))])),
  );
  await page.close();
}
await browser.close();
for (const server of [own, peers]) server.close();
