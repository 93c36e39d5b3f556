#version 450

// particle.vert explains these.
layout(location = 0) in vec4 v_place;
layout(location = 1) flat in vec4 v_color;
layout(location = 2) flat in vec4 v_haze;
layout(location = 0) out vec4 out_color;

layout(constant_id = 0) const uint textured = 0u;
layout(set = 2, binding = 0) uniform sampler2D picture;

void main() {
    float inside = max(1 - dot(v_place.xy, v_place.xy), 0);
    vec4 texel = textured != 0u ? texture(picture, v_place.zw) : vec4(1, 1, 1, inside * inside);
    out_color = vec4(texel.rgb * v_color.rgb + v_haze.rgb, v_haze.a) * (texel.a * v_color.a);
}
