#version 450

// An `OverlayVertex` of renderer.hpp.
layout(location = 0) in vec2 vertex_pixel;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_color;

layout(set = 1, binding = 0) uniform Picture {
    vec2 picture_size;
};

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    gl_Position = vec4((2 * vertex_pixel / picture_size - 1) * vec2(1, -1), 0, 1);
    uv = vertex_uv;
    color = vertex_color;
}
