#version 450

// The vertex stage of every mesh pass. "Scene space" has the world's axes and the camera at its origin.

#define UNIFORM_SET 1
#include "glsl/game.glsl"
#include "glsl/has.glsl"
#include "glsl/normalize.glsl"

#define VARYING out
#include "glsl/varyings.glsl"

// Storage buffers are bound after a stage's textures. Only a game's vertex shader has any, and it has four.
#define CAIRN_IMAGE(slot) layout(set = 0, binding = slot) uniform sampler2D
#define CAIRN_MATERIAL_SET 0
#ifdef CAIRN_GAME
#define CAIRN_MATERIAL_BINDING 4
#else
#define CAIRN_MATERIAL_BINDING 0
#endif
#include "glsl/material_buffer.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_tangent;
layout(location = 4) in vec2 a_second_uv;
layout(location = 5) in vec4 a_color;
// `DrawEntry` in culling/draw_list.hpp.
layout(location = 6) in uint i_slot_and_fade;
layout(location = 7) in float i_lod_error;

// scene/instance_table.hpp explains these two.
struct Instance {
    mat3x4 rows;
    vec4 origin_low_and_normal_scale;
    uvec2 tint;
    uint material_start;
    uint stamp;
    uvec4 extra;
};
layout(std430, set = 0, binding = CAIRN_MATERIAL_BINDING + 1) readonly buffer InstanceBuffer {
    Instance at[];
}
all_instances;
layout(std430, set = 0, binding = CAIRN_MATERIAL_BINDING + 2) readonly buffer MotionBuffer {
    mat3x4 at[];
}
previous_rows;
// meshes/skin.comp writes it.
layout(std430, set = 0, binding = CAIRN_MATERIAL_BINDING + 3) readonly buffer SkinnedBuffer {
    uvec4 words[];
}
skinned;

// `ViewUniforms` in meshes/mesh_drawer.hpp has the same layout.
layout(set = 1, binding = 0) uniform ViewUniforms {
    mat4 scene_to_clip;
    vec3 camera_high;
    float seconds;
    vec3 camera_low;
    float previous_seconds;
    uint frame_number;
}
view;

// The colour pass must reach exactly the depths that the depth pass did.
invariant gl_Position;

void write_varyings(Vertex v, vec3 scene_position, vec4 tangent, mat3 rows, uint slot) {
    float normal_scale = all_instances.at[slot].origin_low_and_normal_scale.w;
    uvec2 tint_bits = all_instances.at[slot].tint;
    vec4 tint = vec4(unpackHalf2x16(tint_bits.x), unpackHalf2x16(tint_bits.y));
    v_color = material_word(row_color) * tint;
    // The cofactors are the inverse transpose times the determinant, so they keep a normal at right angles to its
    // surface under any scale. `normal_scale` takes out the determinant's sign and size.
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    vec4 uv_transform = game_shader || has(with_any_map) ? material_word(row_uv_transform) : vec4(0);
    vec2 uv = v.uv * uv_transform.xy + uv_transform.zw;
    v_normal_and_u = vec4(v.normal * cofactors * normal_scale, uv.x);
    v_position_and_v = vec4(scene_position, uv.y);
    if (has(with_map_options)) {
        v_second_uv = a_second_uv * uv_transform.xy + uv_transform.zw;
    }
    if (has(with_tangents)) {
        v_tangent = vec4(normalize_or_zero(tangent.xyz * rows), tangent.w * sign(normal_scale));
    }
    if (game_shader || has(with_vertex_colors)) {
        v_vertex_color = v.color;
    }
    if (has(with_gloss) && has(with_classic)) {
        v_ambient = material_word(row_ambient) * vec4(tint.rgb, 1);
    }
    if (has(with_transmission)) {
        v_ambient = vec4(sqrt((dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2])) / 3));
    }
    if (game_shader) {
        v_custom = v.custom;
    }
}

// Bends a scattered model in the wind, and scales it about its root by how far that is from the camera. `place` is its
// world X and Z.
vec3 scattered(vec3 point, vec3 origin, uvec4 extra, vec2 place, float seconds) {
    vec2 z_and_bend = unpackHalf2x16(extra.y);
    vec3 root = origin + vec3(unpackHalf2x16(extra.x), z_and_bend.x);
    if (has(with_sway)) {
        // Gusts cross the land, and each plant also shakes by itself.
        float gust = sin(dot(place, vec2(0.11, 0.05)) - 1.3 * seconds);
        float shake = dot(place, vec2(3.7, 5.3)) + 2.9 * seconds;
        vec2 push = vec2(0.9, 0.4) * (0.35 + 0.4 * gust) + 0.2 * vec2(sin(shake), cos(1.17 * shake));
        point.xz += push * (z_and_bend.y * (point.y - root.y) * (point.y - root.y));
    }
    float fraction = length(root) / uintBitsToFloat(extra.z);
    vec2 rate_and_start = unpackHalf2x16(extra.w);
    float size = clamp((1 - fraction) * rate_and_start.x, 0, 1);
    size *= has(with_impostors) ? clamp((fraction / rate_and_start.y - 0.7) * 8, 0, 1) : 1;
    return size == 1 ? point : mix(root, point, size);
}

// Applies the game's function and the transform. The last column of `rows` is the origin in world space.
vec3 to_scene_space(inout Vertex v, mat3x4 rows, vec3 origin, float seconds, uint slot) {
#ifdef CAIRN_GAME
    v.to_world = mat4(transpose(rows));
    time = seconds;
    run_game_vertex(v);
#endif
    vec3 point = v.position * mat3(rows) + origin;
    return has(with_scatter)
               ? scattered(point, origin, all_instances.at[slot].extra, vec2(rows[0].w, rows[2].w), seconds)
               : point;
}

vec4 previous_position(Vertex v, mat3x4 rows, vec3 origin, uint slot) {
    uint stamp = all_instances.at[slot].stamp;
    bool has_moved = stamp >> 1 == view.frame_number;
    if (has_moved) {
        mat3x4 before = previous_rows.at[slot];
        origin += vec3(before[0].w, before[1].w, before[2].w);
        for (int axis = 0; axis < 3; ++axis) {
            rows[axis] = before[axis] + vec4(0, 0, 0, rows[axis].w);
        }
    }
    return vec4(to_scene_space(v, rows, origin, view.previous_seconds, slot), !has_moved || (stamp & 1u) == 0u);
}

void main() {
    uint slot = i_slot_and_fade & 0xFFFFFFu;
    mat3x4 rows = all_instances.at[slot].rows;
    this_row = all_instances.at[slot].material_start;
    // Each position is the sum of two floats. The large parts cancel exactly, so precision is best near the camera.
    precise vec3 origin = (vec3(rows[0].w, rows[1].w, rows[2].w) - view.camera_high) +
                          (all_instances.at[slot].origin_low_and_normal_scale.xyz - view.camera_low);

    Vertex v = Vertex(a_position, a_normal, a_uv, a_color, vec4(0), mat4(1));
    vec4 tangent = a_tangent;
    uvec4 second_word = uvec4(floatBitsToUint(a_position), 0);
    if (has(with_deform)) {
        uvec2 start_and_stride = all_instances.at[slot].extra.xy;
        uint word = start_and_stride.x + start_and_stride.y * uint(gl_VertexIndex);
        v.position = uintBitsToFloat(skinned.words[word].xyz);
        v.normal = from_octahedron(unpackSnorm2x16(skinned.words[word].w));
        if (has(with_motion) || has(with_tangents)) {
            second_word = skinned.words[word + 1];
            tangent = vec4(from_octahedron(unpackSnorm2x16(second_word.w)), (second_word.w & 1u) == 0u ? 1 : -1);
        }
    }
    Vertex before = v;
    vec3 scene_position = to_scene_space(v, rows, origin, view.seconds, slot);
    gl_Position = view.scene_to_clip * vec4(scene_position, 1);
    if (has(with_points)) {
        gl_PointSize = 1;
    }
    if (!has(with_depth_only)) {
        write_varyings(v, scene_position, tangent, mat3(rows), slot);
    }
    if (!has(with_depth_only) || has(with_lods)) {
        float layer = has_map(base_map) ? layer_in_row(base_map) : 0;
        // Shadows do not sway, so a surface that does looks its own up from outside where it can have been.
        float height = (v.position * mat3(rows)).y;
        float bend = has(with_sway) ? unpackHalf2x16(all_instances.at[slot].extra.y).y * height * height : 0;
        v_piece = vec4(this_row, layer, i_lod_error + bend, (int(i_slot_and_fade) >> 24) / 64.0);
    }
    if (has(with_motion)) {
        before.position = uintBitsToFloat(second_word.xyz);
        v_previous = previous_position(before, rows, origin, slot);
    }
}

#ifdef CAIRN_GAME
// The game's `surface` is compiled with this stage too but never called, so fragment-only constructs need only parse.
#define discard
#define gl_FragCoord vec4(0)
#define gl_FrontFacing true
#define dFdx(x) (x)
#define dFdy(x) (x)
#define fwidth(x) (x)
#endif
