flat VARYING vec4 shade;

#ifdef VERTEX
layout(location = 0) in vec2 point;
layout(location = 1) in float value;
// The values at the two ends of the ramp, and the first and last that are drawn.
uniform vec4 limits;
uniform vec4 ramp[7];

void main() {
  float along = 6.0 * clamp((value - limits.x) / (limits.y - limits.x), 0.0, 1.0);
  int stop = min(int(along), 5);
  shade = mix(ramp[stop], ramp[stop + 1], along - float(stop));
  place(limits.z <= value && value <= limits.w ? toPixels(point) : vec2(0.0));
}
#else
out vec4 pixel;

void main() {
  pixel = over(vec4(0.0), shade, 1.0);
}
#endif
