#version 450

// Only depth is written, but SDL requires a fragment shader in every pipeline.
void main() {}
