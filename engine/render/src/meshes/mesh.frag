#version 450

#include "glsl/material.glsl"

#include "glsl/lighting.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    out_color = shade(read_material());
}

#ifdef CAIRN_GAME
// The game's code is appended here, where the engine's names exist only with their prefix.
#define discard cairn_is_discarded = true
#endif
