precision highp float;

// The point of the level in the middle of the canvas.
uniform vec2 centre;
// Device pixels for one unit of the level, and for one CSS pixel.
uniform float scale;
uniform float ratio;
// The way that each axis runs on the screen: 1 or -1.
uniform vec2 axes;
// Of the canvas, in device pixels.
uniform vec2 size;

#ifdef VERTEX
#define VARYING out

// Device pixels from the middle of the canvas.
vec2 toPixels(vec2 point) {
  return (point - centre) * axes * scale;
}

void place(vec2 pixels) {
  gl_Position = vec4(2.0 * pixels / size, 0.0, 1.0);
}
#else
#define VARYING in

vec2 here() {
  return centre + (gl_FragCoord.xy - 0.5 * size) * axes / scale;
}

// How much of this pixel a line covers, given its distance in device pixels and half its CSS width.
float onLine(float away, float halfWidth) {
  return clamp(halfWidth * ratio + 0.5 - away, 0.0, 1.0);
}

// The opacity of a line with round ends, at device pixels along it from its start and across it.
float stroked(vec2 local, float span, float width, float dash, vec2 reached, vec2 reveal) {
  float along = clamp(local.x, 0.0, span);
  float share = onLine(length(local - vec2(along, 0.0)), 0.5 * width);
  if (dash > 0.0) share *= step(fract(along / (2.0 * dash * ratio)), 0.55);
  float behind = reveal.x - mix(reached.x, reached.y, along / max(span, 1e-6));
  return share * mix(1.0, 0.35, clamp(behind / reveal.y, 0.0, 1.0));
}

// The distance to the nearest multiple of the spacing.
float fromMultiple(float value, float spacing) {
  return abs(fract(value / spacing + 0.5) - 0.5) * spacing;
}

// Lays a colour, at a share of its opacity, over a premultiplied one.
vec4 over(vec4 under, vec4 colour, float share) {
  return mix(under, vec4(colour.rgb, 1.0), colour.a * share);
}
#endif
