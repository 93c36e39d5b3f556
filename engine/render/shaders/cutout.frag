#version 450

// For the depth of a surface with holes.

#include "material.glsl"

void main() {
    if (read_material().alpha < look.alpha_cutoff || is_discarded) {
        discard;
    }
}

#ifdef CAIRN_GAME
// The game's code follows, and knows the engine's names by their prefix.
#define discard cairn_is_discarded = true
#endif
