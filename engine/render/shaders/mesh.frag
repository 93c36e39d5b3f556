#version 450

#include "material.glsl"

#include "lighting.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    out_color = shade(read_material());
}

#ifdef CAIRN_GAME
// The game's code follows, and knows the engine's names by their prefix.
#define discard cairn_is_discarded = true
#endif
