#version 450

// The vertex stage of every mesh pass. "Scene space" has the world's axes and the camera at its origin.

#define UNIFORM_SET 1
#define VARYING out
#include "glsl/normalize.glsl"

#include "glsl/deform.glsl"
#include "glsl/game.glsl"
#include "glsl/material_uniforms.glsl"
#include "glsl/varyings.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_tangent;
layout(location = 4) in vec2 a_second_uv;
layout(location = 5) in vec4 a_color;
// `Instance` in scene/model_index.hpp explains these.
layout(location = 6) in vec4 i_row_x;
layout(location = 7) in vec4 i_row_y;
layout(location = 8) in vec4 i_row_z;
layout(location = 9) in vec4 i_origin_low_and_normal_scale;
layout(location = 10) in vec4 i_color;
layout(location = 11) in vec4 i_uv_transform;
layout(location = 12) in vec4 i_emissive_and_deformation;
layout(location = 13) in vec4 i_reflectance;
layout(location = 14) in vec4 i_ambient;

// `ViewUniforms` in meshes/mesh_pass.hpp has the same layout.
layout(set = 1, binding = 0) uniform ViewUniforms {
    mat4 scene_to_clip;
    vec3 camera_high;
    float seconds;
    vec3 camera_low;
}
view;

#define CAIRN_IMAGE(slot) layout(set = 0, binding = slot) uniform sampler2D

void write_varyings(Vertex v, vec4 tangent, mat3 rows, float normal_scale) {
    v_color = i_color;
    if (needs_normal()) {
        // The cofactors are the inverse transpose times the determinant, so they keep a normal at right angles to its
        // surface under any scale. `normal_scale` takes out the determinant's sign and size.
        mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
        v_normal = v.normal * cofactors * normal_scale;
    }
    if (needs_uvs()) {
        v_uvs = vec4(v.uv, has(with_map_options) ? a_second_uv : vec2(0)) * i_uv_transform.xyxy + i_uv_transform.zwzw;
    }
    if (has(with_tangents)) {
        v_tangent = vec4(normalize_or_zero(tangent.xyz * rows), tangent.w * sign(normal_scale));
    }
    if (game_shader || has(with_vertex_colors)) {
        v_vertex_color = v.color;
    }
    if (has(with_gloss)) {
        v_emissive = i_emissive_and_deformation.rgb;
        v_reflectance = i_reflectance;
    }
    if (has(with_gloss) && has(with_classic)) {
        v_ambient = i_ambient;
    }
    if (game_shader) {
        v_custom = v.custom;
    }
}

void main() {
    vec4 low = i_origin_low_and_normal_scale;
    mat3 rows = mat3(i_row_x.xyz, i_row_y.xyz, i_row_z.xyz);
    vec3 high = vec3(i_row_x.w, i_row_y.w, i_row_z.w);
    // Each position is the sum of two floats. The large parts cancel exactly, so precision is best near the camera.
    precise vec3 origin = (high - view.camera_high) + (low.xyz - view.camera_low);

    Vertex v = Vertex(a_position, a_normal, a_uv, a_color, vec4(0), mat4(transpose(rows)));
    vec4 tangent = a_tangent;
    if (has(with_deform)) {
        deform(uint(i_emissive_and_deformation.w), v.position, v.normal, tangent);
    }
#ifdef CAIRN_GAME
    v.to_world[3].xyz = high;
    time = view.seconds;
    run_game_vertex(v);
#endif

    vec3 scene_position = v.position * rows + origin;
    gl_Position = view.scene_to_clip * vec4(scene_position, 1);
    if (has(with_points)) {
        gl_PointSize = 1;
    }
    if (!has(with_depth_only) || has(with_mask)) {
        write_varyings(v, tangent, rows, low.w);
        if (needs_position()) {
            v_position = scene_position;
        }
    }
}

#ifdef CAIRN_GAME
// The game's `surface` is compiled with this stage too but never called, so fragment-only constructs need only parse.
#define discard
#define dFdx(x) (x)
#define dFdy(x) (x)
#define fwidth(x) (x)
#endif
