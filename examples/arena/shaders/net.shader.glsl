// Cords a third of a metre apart, on the sides of a box but for the one that faces the centre spot.
void surface(inout Surface s) {
    vec3 cords = smoothstep(0.36, 0.5, abs(fract(s.position * 3) - 0.5)) * (1 - abs(s.normal));
    bool is_mouth = abs(s.normal.x) > 0.5 && s.custom.x < 0;
    s.alpha = is_mouth ? 0 : 0.4 * max(cords.x, max(cords.y, cords.z));
}

void vertex(inout Vertex v) {
    v.custom.x = v.position.x * v.to_world[3].x;
}
