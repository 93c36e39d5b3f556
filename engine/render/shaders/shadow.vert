#version 450

#include "placement.glsl"

void main() {
    gl_Position = scene_to_clip * vec4(scene_position(), 1);
}
