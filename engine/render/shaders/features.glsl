// What one variant of the surface shaders can do; a batch takes the least that serves it. The bits are those of
// `feature` in src/pipelines.hpp.

// A base colour texture.
#define TEXTURED ((FEATURES & 1) != 0)
// Highlights, metal, emission or no lighting. Without it every surface is Lambert's.
#define FULL_MATERIAL ((FEATURES & 2) != 0)
// Shadows and the list of lights. Without it there are only the sun and ambient light.
#define FULL_LIGHTING ((FEATURES & 4) != 0)

#define NEEDS_POSITION (FULL_MATERIAL || FULL_LIGHTING)
