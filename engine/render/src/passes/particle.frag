#version 450

// particle.vert explains these.
layout(location = 0) in vec4 v_coords;
layout(location = 1) flat in vec4 v_color;
layout(location = 2) flat in vec4 v_fog;
layout(location = 0) out vec4 out_color;

layout(constant_id = 0) const uint textured = 0u;
layout(set = 2, binding = 0) uniform sampler2D sprite;

void main() {
    float inside = max(1 - dot(v_coords.xy, v_coords.xy), 0);
    vec4 texel = textured != 0u ? texture(sprite, v_coords.zw) : vec4(1, 1, 1, inside * inside);
    out_color = vec4(texel.rgb * v_color.rgb + v_fog.rgb, v_fog.a) * (texel.a * v_color.a);
}
