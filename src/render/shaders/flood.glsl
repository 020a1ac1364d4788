#ifdef VERTEX
layout(location = 0) in vec2 point;

void main() {
  place(toPixels(point));
}
#else
uniform highp sampler2DArray distances;
uniform vec4 colours[8];
uniform vec4 ink;
uniform float teams, depthUnit, until, mode, band, rings;
out vec4 pixel;

const float OVERLAP = 0.0, BAND = 2.0, NEVER = 1e30;

// A flood's lines: a glow behind the front, the front itself, and faint rings of equal time.
float lines(float reach) {
  float behind = (until - reach) * scale;
  float ring = 0.3 * onLine(fromMultiple(reach, rings) * scale, 0.5) * step(0.5 * rings, reach);
  return max(max(0.4 * exp(-behind / (12.0 * ratio)), onLine(abs(behind - ratio), 1.0)), ring);
}

void main() {
  float reach[8];
  float second = NEVER;
  int first = 0, present = 0;
  for (int team = 0; team < int(teams); team++) {
    float depth = texelFetch(distances, ivec3(gl_FragCoord.xy, team), 0).r;
    reach[team] = depth < 1.0 ? depth * depthUnit : NEVER;
    if (reach[team] <= until) present++;
    if (team > 0) second = min(second, max(reach[team], reach[first]));
    if (reach[team] < reach[first]) first = team;
  }
  pixel = vec4(0.0);
  if (present == 0) return;

  float diagonal = (gl_FragCoord.x + gl_FragCoord.y) / (7.0 * ratio);
  if (mode == OVERLAP) {
    // Floor that several teams have reached is striped: a blend would be a colour of its own.
    int stripe = int(diagonal) % present;
    for (int team = 0; team < int(teams); team++) {
      if (reach[team] <= until && stripe-- == 0) pixel = over(pixel, colours[team], 0.4);
    }
    for (int team = 0; team < int(teams); team++) {
      if (reach[team] <= until) pixel = over(pixel, colours[team], lines(reach[team]));
    }
    return;
  }
  pixel = over(over(pixel, colours[first], 0.4), colours[first], lines(reach[first]));
  float lead = second - reach[first];
  if (mode == BAND) {
    float inside = clamp(0.5 * (band - lead) * scale + 0.5, 0.0, 1.0);
    pixel = over(pixel, ink, inside * (0.25 + 0.4 * step(fract(diagonal), 0.3)));
  }
  pixel = over(pixel, ink, onLine(0.5 * lead * scale, 0.9));
}
#endif
