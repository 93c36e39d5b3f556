#version 450

// Stretches an image over a layer of a terrain's texture array.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_color;

layout(set = 2, binding = 0) uniform sampler2D image;

layout(set = 3, binding = 0) uniform Copy {
    vec4 factor;
};

void main() {
    out_color = texture(image, uv) * factor;
}
