#version 450

#include "features.glsl"
#include "placement.glsl"

layout(location = 4) in vec3 vertex_normal;
layout(location = 5) in vec4 instance_color_and_normal_scale;
#if TEXTURED
layout(location = 6) in vec2 vertex_uv;
layout(location = 7) in vec2 instance_uv_scale;
#endif
#if FULL_MATERIAL
layout(location = 8) in vec3 instance_emissive;
layout(location = 9) in vec4 instance_finish;
#endif

#define VARYING out
#include "varyings.glsl"

// The cofactor matrix is the inverse transpose times the determinant, so it keeps normals at right angles to a surface
// under any scale. The instance's factor takes out the determinant's sign and size.
vec3 scene_normal() {
    mat3 cofactors = mat3(cross(row_y.xyz, row_z.xyz), cross(row_z.xyz, row_x.xyz), cross(row_x.xyz, row_y.xyz));
    return vertex_normal * cofactors * instance_color_and_normal_scale.w;
}

void main() {
    vec3 placed = scene_position();
    gl_Position = scene_to_clip * vec4(placed, 1);
    normal = scene_normal();
    color = instance_color_and_normal_scale.rgb;
#if NEEDS_POSITION
    position = placed;
#endif
#if TEXTURED
    uv = vertex_uv * instance_uv_scale;
#endif
#if FULL_MATERIAL
    emissive = instance_emissive;
    finish = instance_finish;
#endif
}
