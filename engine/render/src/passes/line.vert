#version 450

// `LineVertex` in passes/line_pass.hpp.
layout(location = 0) in vec4 clip_position;
layout(location = 1) in vec4 line_color;

layout(location = 0) flat out vec4 color;

void main() {
    gl_Position = clip_position;
    color = line_color;
}
