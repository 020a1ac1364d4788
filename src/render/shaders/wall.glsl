#ifdef VERTEX
layout(location = 0) in vec2 point;
layout(location = 1) in vec2 push;
uniform float width;

void main() {
  place(toPixels(point) + push * axes * 0.5 * width * ratio);
}
#else
uniform vec4 colour;
out vec4 pixel;

void main() {
  pixel = over(vec4(0.0), colour, 1.0);
}
#endif
