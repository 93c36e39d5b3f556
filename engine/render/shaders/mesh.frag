#version 450

#include "material.glsl"

#include "lighting.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    out_color = shade(read_material());
}
