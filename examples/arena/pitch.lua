-- Sizes are in metres from the centre spot. A team's `side` is the sign of X at its own goal.

return {
  HALF_LENGTH = 14,
  HALF_WIDTH = 8,
  GOAL_HALF_WIDTH = 3,
  GOAL_HEIGHT = 2.6,
  GOAL_DEPTH = 2.2,
  BALL_RADIUS = 0.65,
  TEAMS = {
    { name = "Orange", side = -1, color = "#ff7a1f", glow = { 2.2, 0.5, 0.02 } },
    { name = "Blue", side = 1, color = "#2f9bff", glow = { 0.04, 0.7, 2.4 } },
  },
}
