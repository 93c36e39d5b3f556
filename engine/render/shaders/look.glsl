// What is the same for all of one draw. The including stage defines UNIFORM_SET.

#include "feature_bits.glsl"

// src/pipelines.cpp writes each pipeline's own value into the SPIR-V, and the driver then drops the code for the rest.
layout(constant_id = 0) const uint compiled_features = 0u;

// `LookUniforms` in src/look.hpp has the same layout.
layout(set = UNIFORM_SET, binding = 1) uniform Look {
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
look;

// Whether the draw has any of these features.
bool has(uint bits) {
    return (compiled_features & bits) != 0u &&
           ((compiled_features & with_choice) == 0u || (look.features & bits) != 0u);
}

bool has_map(uint map) {
    return has(1u << map);
}
