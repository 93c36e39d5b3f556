// Mown stripes and white lines. Lengths are in metres.
uniform vec2 half_size;
uniform float corner;
uniform float mouth;

void surface(inout Surface s) {
    vec2 p = abs(s.position.xz);
    vec2 room = half_size - p;
    float to_board = min(min(room.x, room.y), (room.x + room.y - corner) * 0.707);

    float circles = min(abs(length(p) - 2.6), abs(length(vec2(room.x, p.y)) - 4.5));
    float to_line = min(min(circles, p.x), min(abs(room.x), max(length(p) - 0.15, 0)));
    float stripe = smoothstep(-0.03, 0.03, sin(s.position.x * 1.5708));
    vec3 grass = mix(vec3(0.045, 0.2, 0.065), vec3(0.06, 0.26, 0.08), stripe);
    grass *= 0.55 + 0.45 * smoothstep(0, 4, to_board);

    s.color = mix(vec3(0.7), grass, smoothstep(0.03, 0.08, to_line));
    if (to_board < 0 && p.y > mouth) {
        s.color = vec3(0.009, 0.012, 0.027);
    }
}
