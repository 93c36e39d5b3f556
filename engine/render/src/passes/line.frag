#version 450

#include "glsl/frame.glsl"
#include "glsl/tonemap.glsl"

layout(location = 0) flat in vec4 color;
layout(location = 0) out vec4 out_color;

layout(set = 3, binding = 1) uniform Lines {
    bool inline_tonemap;
};

void main() {
    out_color = vec4(inline_tonemap ? encode_srgb(tone_map(color.rgb, frame.tonemap)) : color.rgb, 1) * color.a;
}
