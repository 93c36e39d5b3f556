#version 450

// For the depth of a surface with holes.

#include "material.glsl"

void main() {
    if (read_material().alpha < look.alpha_cutoff) {
        discard;
    }
}
