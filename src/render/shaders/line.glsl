// Lines with round ends. A dot is a line of no length.
uniform float width;
// How far along a route to draw, and over what distance it pales behind that.
uniform vec2 reveal;
// Device pixels along the line from its start, and across it.
VARYING vec2 local;
flat VARYING float span;
flat VARYING vec2 reached;

#ifdef VERTEX
layout(location = 0) in vec4 ends;
layout(location = 1) in vec2 distances;

void main() {
  reached = vec2(distances.x, min(distances.y, reveal.x));
  float share = distances.y > reveal.x ? (reached.y - reached.x) / (distances.y - distances.x) : 1.0;
  vec2 from = toPixels(ends.xy);
  vec2 run = toPixels(mix(ends.xy, ends.zw, share)) - from;
  span = length(run);
  vec2 along = span > 0.0 ? run / span : vec2(1.0, 0.0);
  float margin = 0.5 * width * ratio + 1.0;
  local = vec2(gl_VertexID < 2 ? -margin : span + margin, gl_VertexID % 2 == 0 ? -margin : margin);
  place(distances.x > reveal.x ? vec2(0.0) : from + along * local.x + vec2(-along.y, along.x) * local.y);
}
#else
uniform vec4 colour;
uniform float dash;
out vec4 pixel;

void main() {
  pixel = over(vec4(0.0), colour, stroked(local, span, width, dash, reached, reveal));
}
#endif
