flat VARYING float shown;

#ifdef VERTEX
layout(location = 0) in vec2 point;
layout(location = 1) in float appears;
// How far the walker has come, and over what distance fog fades.
uniform vec2 reveal;

void main() {
  shown = appears <= 0.0 ? 1.0 : clamp((reveal.x - appears) / reveal.y, 0.0, 1.0);
  place(shown > 0.0 ? toPixels(point) : vec2(0.0));
}
#else
uniform vec4 colour;
uniform vec4 ink;
uniform float grid;
out vec4 pixel;

void main() {
  float away = grid > 0.0
    ? scale * min(fromMultiple(here().x, grid), fromMultiple(here().y, grid))
    : 0.707 * fromMultiple(gl_FragCoord.x + gl_FragCoord.y, 8.0 * ratio);
  pixel = over(over(vec4(0.0), colour, 1.0), ink, onLine(away, 0.5)) * shown;
}
#endif
