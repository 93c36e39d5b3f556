#version 450

#include "frame.glsl"
#include "tonemap.glsl"

layout(location = 0) flat in vec4 color;
layout(location = 0) out vec4 out_color;

layout(set = 3, binding = 1) uniform Lines {
    bool finish;
};

void main() {
    out_color = vec4(finish ? encode_srgb(map_tones(color.rgb, frame.tonemap)) : color.rgb, 1) * color.a;
}
