// Writes the distance through one window of a flood as depth. The whole triangle is drawn and cut to
// the cone pixel by pixel, so no cracks open between windows.
flat VARYING vec3 root;
flat VARYING vec4 cone;

#ifdef VERTEX
layout(location = 0) in vec4 firstCorners;
layout(location = 1) in vec4 cornerAndRoot;
layout(location = 2) in vec4 sides;
layout(location = 3) in float rootDistance;

void main() {
  root = vec3(cornerAndRoot.zw, rootDistance);
  cone = sides;
  place(toPixels(gl_VertexID == 0 ? firstCorners.xy : gl_VertexID == 1 ? firstCorners.zw : cornerAndRoot.xy));
}
#else
uniform float depthUnit;

void main() {
  vec2 way = here() - root.xy;
  // On a slope there are no cones, and the distance is linear over each triangle.
  bool linear = cone.zw == vec2(0.0);
  float outside = linear ? 0.0 : max(cone.y * way.x - cone.x * way.y, cone.z * way.y - cone.w * way.x);
  if (outside * scale > 0.5) discard;
  gl_FragDepth = min((root.z + (linear ? dot(way, cone.xy) : length(way))) / depthUnit, 0.99);
}
#endif
