#version 450

// The fragment stage of depth and shadow passes for alpha-tested surfaces.

#include "glsl/material.glsl"

void main() {
    if (read_material().alpha < material.alpha_cutoff || is_discarded) {
        discard;
    }
}

#ifdef CAIRN_GAME
// The game's code is appended here, where the engine's names exist only with their prefix.
#define discard cairn_is_discarded = true
#endif
