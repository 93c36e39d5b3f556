-- Prints a game's main.lua, chosen by --seed, that keeps its state in all the ways that Lua allows. It needs the files
-- in ../generated beside it.

local random = math.random

local function pick(list)
  return list[random(#list)]
end

local name_count = 0

--- The variables that code can see, by kind, and whether it may wait, call hooks and start timers.
local function inner(scope, changes)
  local copy = { depth = scope.depth + 1, waits = scope.waits, is_hook = scope.is_hook, names = {} }
  for kind, names in pairs(scope.names) do
    copy.names[kind] = { unpack(names) }
  end
  for key, value in pairs(changes or {}) do
    copy[key] = value
  end
  return copy
end

local function declare(scope, kind)
  name_count = name_count + 1
  table.insert(scope.names[kind], kind:lower() .. name_count)
  return kind:lower() .. name_count
end

local NUMBERS = {
  "$N",
  "$N",
  "$I",
  "#$T",
  "kit.sum($T)",
  "$O:bump($I)",
  "($O + $O).value",
  "$G()",
  "math.random(100)",
  "kit.count($I)",
  "cairn.time.tick",
  "math.floor($V:length())",
  "kit.size_of($E)",
  "($X + $X)",
  "($X * $I)",
}

local STATEMENTS = {
  "$N = ($X + $X) % 1000",
  "$N = ($X + $X) % 1000",
  "@N = $X % 1000",
  "@T = { $X, $X, inner = $T }",
  "@O = kit.Counter.new($X)",
  "@G = kit.sequence($I)",
  "@V = vec3($X, $X, 1)",
  "$V = ($V + vec3($I, 1, 0)) * 0.5",
  "$T[$K] = $X % 1000",
  "$T[$K] = nil",
  "$T.link, $T.object = $T, $O",
  "$T = $T",
  "kit.push($T, $X)",
  "table.remove($T)",
  "for index = 1, 200 do $N = ($N + index * $X) % 1000 end",
  "if $X % 2 == 0 then\n$B\nelse\n$B\nend",
  "for @N = 1, 2 do\n$B\nend",
  "print($I, $X, $N, $V)",
  "print($I, kit.describe($T))",
  "$E = kit.replace($E, $X)",
  "kit.poke($E, $X, $T)",
  "hooks[$I] = function(@N, ...)\n$H\nreturn $N + select('#', ...)\nend",
  "print(require('late').next($X))",
}

local OUTSIDE_HOOKS = {
  "$N = kit.call(hooks[$I], $X, 1, nil) % 1000",
  "kit.keep(cairn.after(0.0$I, function()\n$H\nend))",
  "kit.keep(cairn.every(0.0$I, function()\n$H\nend))",
  "kit.keep(cairn.start(function(...)\n$C\nprint('ended', ...)\nend, $X, nil))",
  "kit.keep(cairn.start(kit.owner($E), function()\n$C\nend))",
}

local WAITS = {
  "cairn.wait_ticks($I % 3 + 1)",
  "cairn.wait(0.02)",
  "coroutine.yield()",
  "for _ = 1, 70 do $N = ($N + 1) % 1000 if $N % 30 == 0 then cairn.wait_ticks() end end",
  "print(pcall(function()\n$B\ncairn.wait_ticks()\nerror('thrown ' .. $N, 0)\nend))",
  "print(xpcall(function(...)\n$B\ncairn.wait_ticks()\nreturn ...\nend, print, $X, nil, 3))",
  "$N = kit.slow[$I] + kit.slow.fixed",
  "kit.slow.key = $X",
  "if kit.slow < kit.slow then\n$B\nend",
  "if not (kit.slow <= kit.slow) then\n$B\nend",
  "$N = kit.slow + $I",
  "$N = kit.slow($X, $X) % 1000",
  "print(kit.pass($X, nil, $T == $T))",
  "for key, @N in pairs { a = $X, b = $X, $I } do\ncairn.wait_ticks()\nprint(key)\n$B\nend",
  "for _, @N in ipairs { $X, $X } do\ncairn.wait_ticks()\n$B\nend",
  "for word in ('one two'):gmatch('%a+') do\ncairn.wait_ticks()\nprint(word)\nend",
  "for @N in kit.slow_range(2) do\n$B\nend",
  "$T = { $X, kit.pass($X), kit.pass($X, $X) }",
  "print($X .. kit.pass('-') .. $X)",
}

local expand

local function block(scope, count)
  local lines = {}
  while #lines < count do
    local choice = random(10)
    local forms = scope.waits and choice <= 4 and WAITS or not scope.is_hook and choice == 10 and OUTSIDE_HOOKS
    local form = pick(forms or STATEMENTS)
    if scope.depth < 4 or not form:find("%$[BCH]") then
      lines[#lines + 1] = expand(form, scope) .. ";"
    end
  end
  return table.concat(lines, "\n")
end

--- `@X` declares a variable, `$N` and the like name one, `$X` is a number, and `$B`, `$C` and `$H` are blocks.
function expand(form, scope)
  local declared = form:match("^@(%u)")
  if declared then
    local value = expand(form:sub(3), scope)
    return "local " .. declare(scope, declared) .. value
  end
  -- A loop's variable is not in scope in its own heading.
  local body = inner(scope)
  return (
    form:gsub("([$@])(%u)", function(sign, code)
      if sign == "@" then
        return declare(body, code)
      elseif code == "X" then
        return expand(pick(NUMBERS), scope)
      elseif code == "I" then
        return random(9)
      elseif code == "K" then
        return pick { "'a'", "'b'", "'c'", "true", "0", "-1", "2.5", "1009" }
      elseif code == "B" then
        return block(inner(body, { depth = scope.depth + 1 }), random(3))
      elseif code == "C" or code == "H" then
        return block(inner(body, { waits = code == "C", is_hook = true }), random(2, 5))
      end
      return pick(scope.names[code])
    end)
  )
end

local top = { depth = 0, names = { N = { "score", "kit.level" }, T = { "bag" }, O = {}, G = {}, V = {}, E = {} } }
print("local kit = require('kit')\nlocal hooks = {}\nscore, bag = 0, {}")
for _, form in ipairs {
  "@N = $I",
  "@T = {}",
  "@O = kit.Counter.new($I)",
  "@G = kit.sequence($I)",
  "@V = vec3($I)",
  "@E = kit.replace(nil, $I)",
} do
  print(expand(form, top))
  print(expand(form, top))
end
print(block(top, 6))
for _ = 1, 3 do
  print(
    ("cairn.start(function()\nwhile true do\n%s\ncairn.wait_ticks()\nend\nend)"):format(
      block(inner(top, { waits = true }), 8)
    )
  )
end
print(("function kit.Thing:update()\n%s\nend"):format(block(inner(top, { is_hook = true }), 4)))
