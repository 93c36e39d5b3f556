// Tests of a draw's features. The including stage defines UNIFORM_SET.

struct Feature {
    uint index;
};

#include "glsl/features.glsl"

// Each pipeline's `Features` are written into its SPIR-V, which is then cleared of the unused code.
layout(constant_id = 0) const uint compiled_0 = 0u;
layout(constant_id = 1) const uint compiled_1 = 1u;
layout(constant_id = 2) const uint compiled_2 = 2u;
layout(constant_id = 3) const uint compiled_3 = 3u;
layout(constant_id = 4) const uint compiled_4 = 4u;
layout(constant_id = 5) const uint compiled_5 = 5u;
layout(constant_id = 6) const uint compiled_6 = 6u;
layout(constant_id = 7) const uint compiled_7 = 7u;

// Only a generic pipeline reads it.
layout(set = UNIFORM_SET, binding = 1) uniform DrawUniforms {
    uvec4 bits;
    uvec4 maps;
}
this_draw;

bool has_bit(uvec4 bits, Feature feature) {
    return (bits[feature.index >> 5] & (1u << (feature.index & 31u))) != 0u;
}

bool is_compiled(Feature feature) {
    return has_bit(uvec4(compiled_0, compiled_1, compiled_2, compiled_3), feature);
}

bool has(Feature feature) {
    return is_compiled(feature) && (!is_compiled(with_runtime_features) || has_bit(this_draw.bits, feature));
}

uint map_code(uint map) {
    uvec4 maps =
        is_compiled(with_runtime_features) ? this_draw.maps : uvec4(compiled_4, compiled_5, compiled_6, compiled_7);
    return (maps[map >> 2] >> (8u * (map & 3u))) & 255u;
}

bool has_map(uint map) {
    return map_code(map) != 0u;
}
