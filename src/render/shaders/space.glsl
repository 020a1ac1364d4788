// The eye, and the directions to the right, up and ahead. Their last numbers are the focal length in
// device pixels, and the nearest and the farthest depth. Here `centre` is the pixel straight ahead.
uniform vec4 camera[4];
// How much nearer than it is the depth test takes a point to be.
uniform float pull;

// To the right, up and ahead of the eye.
vec3 seen(vec3 point) {
  return (point - camera[0].xyz) * mat3(camera[1].xyz, camera[2].xyz, camera[3].xyz);
}

// Times the depth, as clip coordinates are.
float depthOf(float ahead) {
  float near = camera[1].w, far = camera[2].w;
  return (ahead * (far + near) - 2.0 * far * near) / (far - near);
}

float pulledDepth(float ahead, float by) {
  float pulled = max(ahead - by, 1.001 * camera[1].w);
  return depthOf(pulled) / pulled;
}
