// What mesh.vert hands on. Each stage defines VARYING as its direction.

layout(location = 0) VARYING vec3 v_normal;
layout(location = 1) flat VARYING vec4 v_color;
layout(location = 2) VARYING vec3 v_position;
// The first UVs and the second.
layout(location = 3) VARYING vec4 v_uvs;
layout(location = 4) VARYING vec4 v_tangent;
layout(location = 5) VARYING vec4 v_vertex_color;
layout(location = 6) flat VARYING vec3 v_emissive;
layout(location = 7) flat VARYING vec4 v_finish;
layout(location = 8) flat VARYING vec4 v_ambient;
layout(location = 9) VARYING vec4 v_custom;

// Every varying costs the software driver time, so neither stage touches one that is not needed.

bool needs_position() {
    const uint placed = with_sun_shadows | with_lamps | with_decals | with_fog | with_screen_occlusion;
    return game_shader || has(with_gloss | placed) || has_map(normal_map) || has_map(height_map);
}

bool needs_uvs() {
    return game_shader || has(with_any_map);
}

bool needs_normal() {
    return game_shader || !has(with_depth_only);
}
