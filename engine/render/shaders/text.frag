#version 450

layout(location = 0) flat in vec4 origin_and_size;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec3 texel_and_radius;

layout(set = 2, binding = 0) uniform sampler2D glyph_atlas;

layout(location = 0) out vec4 screen_color;

float panel_coverage(vec2 pixel, vec2 size, float radius) {
    vec2 past_straight = max(abs(pixel - size / 2) - (size / 2 - radius), 0);
    return clamp(radius + 0.5 - length(past_straight), 0, 1);
}

void main() {
    vec2 pixel = gl_FragCoord.xy - origin_and_size.xy;
    float radius = texel_and_radius.z;
    float coverage;
    if (radius > 0) {
        coverage = panel_coverage(pixel, origin_and_size.zw, radius);
    } else {
        coverage = texelFetch(glyph_atlas, ivec2(texel_and_radius.xy + pixel), 0).r;
    }
    screen_color = vec4(color.rgb, 1) * (color.a * coverage);
}
