// A dark patch at each of an icosahedron's twelve corners.
void vertex(inout Vertex v) {
    v.custom.xyz = v.position;
}

void surface(inout Surface s) {
    vec3 p = abs(normalize(s.custom.xyz));
    vec3 nearness = 0.5257 * p + 0.8507 * p.yzx;
    s.color = mix(s.color, vec3(0.01), smoothstep(0.935, 0.945, max(nearness.x, max(nearness.y, nearness.z))));
}
