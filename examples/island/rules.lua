-- The numbers that decide how the game plays.

local rules = {
  --- In seconds.
  daylight = 300,
  --- The cairn's stones, from its lowest course to its highest.
  courses = { 8, 7, 6, 6, 5, 4, 3, 1 },
  stones_in_boulder = 7,
  --- How far a boulder must drop to break, in metres.
  breaking_drop = 2,

  --- Each group of workers: the one that starts, and those that are found.
  group_size = 3,
  --- In m/s.
  worker_speed = 3.3,
  laden_speed = 2.2,

  whistle = { reach = 12, speed_up = 1.6, seconds = 6, rest = 12 },
}

rules.stones_needed = 0
for _, count in ipairs(rules.courses) do
  rules.stones_needed = rules.stones_needed + count
end

return rules
