// Cloth in the wind, fixed along its left edge. For a sheet that lies in XY, with u running along X.

uniform float height = 0.1;
uniform float speed = 4;
uniform vec3 stripe = vec3(1);

void vertex(inout Vertex v) {
    const float waves = 9;
    float phase = waves * v.uv.x + 2 * v.uv.y - speed * time;
    v.position.z += height * v.uv.x * sin(phase);
    float slope = height * (sin(phase) + waves * v.uv.x * cos(phase));
    v.normal = normalize(vec3(-slope, 0, 1));
}

void surface(inout Surface s) {
    float from_middle = abs(s.uv.y - 0.5);
    float edge = max(fwidth(s.uv.y), 1e-6);
    s.color = mix(stripe, s.color, smoothstep(0.14 - edge, 0.14 + edge, from_middle));
}
