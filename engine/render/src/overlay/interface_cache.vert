#version 450

// One instance is a rectangle, as two corners in pixels, drawn as a strip of four vertices.
layout(location = 0) in vec4 corners;

layout(set = 1, binding = 0) uniform Picture {
    vec2 picture_size;
};

void main() {
    vec2 pixel = mix(corners.xy, corners.zw, bvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));
    gl_Position = vec4((2 * pixel / picture_size - 1) * vec2(1, -1), 0, 1);
}
