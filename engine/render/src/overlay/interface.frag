#version 450

#include "glsl/tonemap.glsl"

layout(location = 0) flat in vec4 centre_and_half_size;
layout(location = 1) flat in vec2 direction;
layout(location = 2) flat in vec4 edge_and_fill;
layout(location = 3) flat in vec4 color;
layout(location = 4) flat in vec4 source;
layout(location = 5) flat in vec4 clip;

layout(set = 2, binding = 0) uniform sampler2D glyph_atlas;
layout(set = 2, binding = 1) uniform sampler2D image;

layout(location = 0) out vec4 screen_color;

// The values of `Quad::Fill`.
const float fill_glyph = 0;
const float fill_image = 2;

float box_coverage(vec2 local, vec2 half_size) {
    float radius = edge_and_fill.x;
    float outline = edge_and_fill.y;
    float blur = edge_and_fill.z;
    vec2 past_straight = abs(local) - half_size + radius;
    float outside = length(max(past_straight, 0)) + min(max(past_straight.x, past_straight.y), 0) - radius;
    if (blur > 0) {
        return 1 - smoothstep(-blur, blur, outside);
    }
    float hollow = outline > 0 ? clamp(0.5 - outside - outline, 0, 1) : 0;
    return clamp(0.5 - outside, 0, 1) - hollow;
}

// sRGB-encoded, as the picture is.
vec4 image_color(vec2 local, vec2 half_size) {
    vec2 uv_per_pixel = (source.zw - source.xy) / max(2 * half_size, 1e-6);
    // Half a texel in from the region's edges, so that its neighbours in a sheet do not bleed into it.
    vec2 inset = min(0.5 / vec2(textureSize(image, 0)), (source.zw - source.xy) / 2);
    vec2 uv = min(max(source.xy + (local + half_size) * uv_per_pixel, source.xy + inset), source.zw - inset);
    vec4 texel = clamp(textureGrad(image, uv, vec2(uv_per_pixel.x, 0), vec2(0, uv_per_pixel.y)), 0, 1);
    return vec4(encode_srgb(texel.rgb), texel.a);
}

void main() {
    vec2 half_size = centre_and_half_size.zw;
    vec2 from_centre = gl_FragCoord.xy - centre_and_half_size.xy;
    vec2 local = vec2(dot(from_centre, direction), dot(from_centre, vec2(-direction.y, direction.x)));

    vec4 straight = color;
    if (edge_and_fill.w == fill_glyph) {
        straight.a *= texelFetch(glyph_atlas, ivec2(source.xy + local + half_size), 0).r;
    } else {
        straight.a *= box_coverage(local, half_size);
    }
    if (edge_and_fill.w == fill_image) {
        straight *= image_color(local, half_size);
    }
    bool is_shown = all(greaterThanEqual(gl_FragCoord.xy, clip.xy)) && all(lessThan(gl_FragCoord.xy, clip.zw));
    screen_color = is_shown ? vec4(straight.rgb, 1) * straight.a : vec4(0);
}
