#version 450

// One instance is one `Quad` of src/text_quads.hpp, drawn as a strip of four vertices.
layout(location = 0) in vec4 quad_origin_and_size;
layout(location = 1) in vec4 quad_color;
layout(location = 2) in vec3 quad_texel_and_radius;

layout(set = 1, binding = 0) uniform Picture {
    vec2 picture_size;
};

layout(location = 0) flat out vec4 origin_and_size;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec3 texel_and_radius;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec2 pixel = quad_origin_and_size.xy + corner * quad_origin_and_size.zw;
    gl_Position = vec4((2 * pixel / picture_size - 1) * vec2(1, -1), 0, 1);
    origin_and_size = quad_origin_and_size;
    color = quad_color;
    texel_and_radius = quad_texel_and_radius;
}
