-- Where everything is, in metres. +X is east and +Z is south. Y comes from the terrain's height.

local MEADOW, TERRACE, SUMMIT = 1.7, 6, 11

return {
  meadow_height = MEADOW,

  -- Each level of the island is a few discs, as `{ x, z, radius }`.
  shore = { { -3, 10, 26 }, { -20, 6, 18 }, { 12, 21, 15 } },
  cliffs = {
    { height = TERRACE, discs = { { -3, -8, 20 }, { 10, -9, 11.5 }, { 35, -8, 8 } } },
    { height = SUMMIT, discs = { { -7, -15, 9.5 } } },
  },

  -- The only routes between levels. These have their own heights.
  passes = {
    west = { vec3(-30, 1.4, 1), vec3(-17, TERRACE, 1) },
    notch = { vec3(3, MEADOW, 19), vec3(3, 4.4, 10.5), vec3(3, 4.4, 7.5), vec3(3, TERRACE, 2) },
    stair = { vec3(12, TERRACE, -15), vec3(0, SUMMIT, -15), vec3(-2, SUMMIT, -15) },
    near_bank = { vec3(15, TERRACE, -8), vec3(19.5, TERRACE, -8) },
    far_bank = { vec3(29.5, TERRACE, -8), vec3(32, TERRACE, -8) },
  },
  -- Gates leave room for one worker at a time. The way through runs along X.
  gates = { vec3(-17, 0, 1), vec3(-1, 0, -15) },
  trails = {
    {
      vec3(10, 0, 26),
      vec3(4, 0, 23),
      vec3(3, 0, 19),
      vec3(3, 0, 2),
      vec3(8, 0, -4),
      vec3(15, 0, -8),
      vec3(20, 0, -8),
    },
    { vec3(4, 0, 23), vec3(-10, 0, 22), vec3(-25, 0, 13), vec3(-32, 0, 5), vec3(-30, 0, 1), vec3(-14, 0, 1) },
    { vec3(-14, 0, 1), vec3(-6, 0, 0), vec3(3, 0, 2) },
    { vec3(8, 0, -4), vec3(14, 0, -11), vec3(12, 0, -15), vec3(-7, 0, -15) },
    { vec3(29, 0, -8), vec3(35, 0, -8) },
  },

  beacon = vec3(-8, 0, -15),
  campfire = vec3(11, 0, 26),
  hut = vec3(16, 0, 21),
  jetty = vec3(14, 0.9, 37),
  start = vec3(7, 0, 29),
  bridge = { hinge = vec3(28.6, TERRACE, -8), length = 9.4 },

  crew = vec3(5, 0, 25),
  castaways = { vec3(-25, 0, 17), vec3(-19, 0, -7), vec3(37, 0, -11) },
  boulders = {
    vec3(3, 0, 9),
    vec3(-7, 0, 7),
    vec3(11, 0, -1),
    vec3(-3, 0, -10),
    vec3(-11, 0, -10),
    vec3(-3, 0, -21),
    vec3(-13, 0, 5),
  },
  heaps = { { place = vec3(0, 0, 27), stones = 5 }, { place = vec3(36, 0, -5), stones = 12 } },
  -- Where the crew stands behind the title.
  procession = {
    vec3(8, 0, -15),
    vec3(11, 0, -15),
    vec3(13, 0, -13),
    vec3(5, 0, -15),
    vec3(24, 0, -8),
    vec3(27, 0, -8),
    vec3(30, 0, -8),
    vec3(16, 0, -8),
    vec3(3, 0, 14),
    vec3(3, 0, 17),
    vec3(3, 0, 20),
    vec3(3, 0, 3),
    vec3(3, 0, 23),
    vec3(8, 0, -4),
    vec3(10, 0, -7),
  },
}
