#version 450

// The size of the picture, with premultiplied alpha.
layout(set = 2, binding = 0) uniform sampler2D layer;

layout(location = 0) out vec4 screen_color;

void main() {
    screen_color = texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
}
