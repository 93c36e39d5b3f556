// The outputs of meshes/mesh.vert. Each stage defines VARYING as `in` or `out`.
//
// The software driver pays for each varying that is declared, used or not. So the build also makes variants with only
// the first few, in which the rest are plain variables, and `varying_count` in meshes/mesh_pipelines.cpp chooses one.

#ifndef VARYING_COUNT
#define VARYING_COUNT 10
#endif
#define SMOOTH(place) layout(location = place) VARYING
#define FLAT(place) layout(location = place) flat VARYING

#if VARYING_COUNT >= 2
SMOOTH(0) vec3 v_normal;
FLAT(1) vec4 v_color;
#else
vec3 v_normal;
vec4 v_color;
#endif

#if VARYING_COUNT >= 4
SMOOTH(2) vec3 v_position;
// The first UVs and the second.
SMOOTH(3) vec4 v_uvs;
#else
vec3 v_position;
vec4 v_uvs;
#endif

#if VARYING_COUNT >= 6
FLAT(4) vec3 v_emissive;
FLAT(5) vec4 v_reflectance;
#else
vec3 v_emissive;
vec4 v_reflectance;
#endif

#if VARYING_COUNT >= 10
SMOOTH(6) vec4 v_tangent;
SMOOTH(7) vec4 v_vertex_color;
SMOOTH(8) vec4 v_custom;
FLAT(9) vec4 v_ambient;
#else
vec4 v_tangent;
vec4 v_vertex_color;
vec4 v_custom;
vec4 v_ambient;
#endif

#undef SMOOTH
#undef FLAT

bool needs_position() {
    return game_shader || has(features_needing_position);
}

bool needs_uvs() {
    return game_shader || has(with_any_map);
}

bool needs_normal() {
    return game_shader || !has(with_depth_only);
}
