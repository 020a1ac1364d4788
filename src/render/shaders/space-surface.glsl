// Flat-shaded triangles, in one colour or under a picture of the plan.
VARYING vec3 position;

#ifdef VERTEX
layout(location = 0) in vec3 point;
// The factor and the offset of heights.
uniform vec2 rise;

void main() {
  position = vec3(point.xy, point.z * rise.x + rise.y);
  vec3 view = seen(position);
  gl_Position = vec4(2.0 * (view.xy * camera[0].w + centre * view.z) / size, depthOf(view.z), view.z);
}
#else
uniform vec4 colour;
// The corner and the size of the picture. With no size, there is none.
uniform vec4 covers;
uniform sampler2D picture;
// The heights between which anything is drawn.
uniform vec2 band;
out vec4 pixel;

void main() {
  vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
  normal *= sign(dot(normal, camera[0].xyz - position));
  vec4 draped = texture(picture, (position.xy - covers.xy) / max(covers.zw, 1e-20), -1.0);
  if (position.z < band.x || position.z > band.y) discard;
  float light = 0.72 + 0.28 * normal.z + 0.16 * dot(normal.xy, vec2(-0.45, -0.89));
  pixel = covers.z > 0.0 ? draped : over(vec4(0.0), colour, 1.0);
  pixel.rgb *= min(light, 1.0);
  gl_FragDepth = 0.5 + 0.5 * pulledDepth(seen(position).z, pull);
}
#endif
