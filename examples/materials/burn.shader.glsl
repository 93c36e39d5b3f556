// Burns a surface away and back. With alpha_mode = "mask", its shadow gets the same holes.

uniform vec3 ember = vec3(9, 2.2, 0.3);
uniform float grain = 9;

void surface(inout Surface s) {
    vec3 p = s.position * grain;
    float fuel = 0.5 + dot(sin(p + 1.3 * sin(1.7 * p.yzx)), cos(p.zxy)) / 4;
    float left = fuel - (0.3 + 0.2 * sin(time));
    s.alpha = left > 0 ? 1 : 0;
    s.emissive = ember * (1 - smoothstep(0, 0.05, left));
}
