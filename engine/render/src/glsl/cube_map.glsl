// The direction through a UV on a face of a cube map, by the table in the Vulkan specification.
vec3 cube_direction(int face, vec2 uv) {
    vec2 p = uv * 2 - 1;
    vec3 directions[6] = vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y), vec3(p.x, -1, -p.y),
                                vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1));
    return normalize(directions[face]);
}
