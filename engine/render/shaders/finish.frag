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
    vec3 shown = map_tones(texel.rgb * ((1 - bloom) / max(texel.a, 1e-4)) + glow, tonemap);
    if (texel.a < 1) {
        shown = mix(background + map_tones(glow, tonemap), shown, texel.a);
    }
    out_color = vec4(encode ? encode_srgb(shown) : shown, 1);
}
