// Per-draw uniforms and feature tests. The including stage defines UNIFORM_SET.

#include "glsl/feature_bits.glsl"

// meshes/mesh_pipelines.cpp writes each pipeline's features into the SPIR-V, and the driver removes the unused code.
layout(constant_id = 0) const uint compiled_features = 0u;

// `MaterialUniforms` in scene/draw_material.hpp has the same layout.
layout(set = UNIFORM_SET, binding = 1) uniform MaterialUniforms {
    uint features;
    float alpha_cutoff;
    float normal_strength;
    float occlusion_strength;
    float height_scale;
    // For each map, the rows of its UV transform. The first's w is 1 for the second UVs, and the second's is the number
    // of channels in the image.
    vec4 map_rows[2 * map_count];
    vec4 parameters[16];
}
material;

// Whether the draw has any of these features.
bool has(uint bits) {
    return (compiled_features & bits) != 0u &&
           ((compiled_features & with_runtime_features) == 0u || (material.features & bits) != 0u);
}

bool has_map(uint map) {
    return has(1u << map);
}
