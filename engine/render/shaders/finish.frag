#version 450

// From the light of a scene to a picture.

#include "tonemap.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_color;

// Multiplied by its alpha, which is the share of the background that it hides.
layout(set = 2, binding = 0) uniform sampler2D scene;
layout(set = 2, binding = 1) uniform sampler2D scattered;

layout(set = 3, binding = 0) uniform Finish {
    vec3 background;
    int tonemap;
    float bloom;
    // Not for a target that does so itself.
    bool encode;
};

void main() {
    vec4 texel = texelFetch(scene, ivec2(uv * textureSize(scene, 0)), 0);
    vec3 glow = vec3(0);
    if (bloom > 0) {
        glow = textureLod(scattered, uv, 0).rgb * bloom;
    }
    vec3 light = exposed(texel.rgb, 1) * (1 - bloom);
    // Additive particles hide nothing, so light counts for as much of the pixel as it takes to show it.
    float share = clamp(max(max(light.r, light.g), max(light.b, texel.a)), 1e-4, 1);
    vec3 shown = map_tones(light / share + glow, tonemap);
    if (texel.a < 1) {
        shown = min(mix(map_tones(glow, tonemap), shown, share) + background * (1 - texel.a), 1);
    }
    out_color = vec4(encode ? encode_srgb(shown) : shown, 1);
}
