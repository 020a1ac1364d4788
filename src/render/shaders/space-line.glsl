// Lines in space, of one width on the screen. They are as those of line.glsl.
uniform float width;
uniform vec2 reveal;
VARYING vec2 local;
flat VARYING float span;
flat VARYING vec2 reached;

#ifdef VERTEX
layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
layout(location = 2) in vec2 distances;

void main() {
  reached = vec2(distances.x, min(distances.y, reveal.x));
  float share = distances.y > reveal.x ? (reached.y - reached.x) / (distances.y - distances.x) : 1.0;
  vec3 a = seen(start), b = seen(mix(start, end, share));
  float near = 1.01 * camera[1].w;
  bool shown = max(a.z, b.z) > near && distances.x <= reveal.x;
  if (a.z < near) a = mix(a, b, (near - a.z) / (b.z - a.z));
  if (b.z < near) b = mix(b, a, (near - b.z) / (a.z - b.z));
  vec2 from = a.xy * camera[0].w / a.z, run = b.xy * camera[0].w / b.z - from;
  span = length(run);
  vec2 along = span > 0.0 ? run / span : vec2(1.0, 0.0);
  float margin = 0.5 * width * ratio + 1.0, ahead = gl_VertexID < 2 ? a.z : b.z;
  local = vec2(gl_VertexID < 2 ? -margin : span + margin, gl_VertexID % 2 == 0 ? -margin : margin);
  place(shown ? centre + from + along * local.x + vec2(-along.y, along.x) * local.y : vec2(0.0));
  // A dot stands clear of the floor by its own size, or the floor in front would cut it in half.
  gl_Position.z = shown ? pulledDepth(ahead, 2.0 * pull + 2.0 * margin * ahead / camera[0].w) : 0.0;
}
#else
uniform vec4 colour;
uniform float dash;
out vec4 pixel;

void main() {
  pixel = over(vec4(0.0), colour, stroked(local, span, width, dash, reached, reveal));
}
#endif
