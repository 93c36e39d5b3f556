#version 450

// One triangle over the whole viewport, at the far plane.

// From the top left corner.
layout(location = 0) out vec2 uv;

void main() {
    uv = vec2((gl_VertexIndex & 1) * 2, gl_VertexIndex & 2);
    gl_Position = vec4(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1);
}
