// Each fan hops in its own time.
void vertex(inout Vertex v) {
    vec3 seat = v.to_world[3].xyz;
    v.position.y += 0.4 * max(0, sin(6 * time + 37 * seat.x + 11 * seat.z));
}

void surface(inout Surface s) {
    s.color *= 0.5;
}
