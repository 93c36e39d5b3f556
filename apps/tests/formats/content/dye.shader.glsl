#include "green.glsl"

uniform float strength = 1.0;

void surface(inout Surface s) {
    s.color.rgb *= strength * green();
}
