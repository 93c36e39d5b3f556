#version 450

// Only depth is written, but SDL wants a fragment shader in every pipeline.
void main() {}
