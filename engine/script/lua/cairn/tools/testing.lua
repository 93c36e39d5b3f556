-- The global `test` of `cairn test`. A test is a coroutine, which yields to the runner for ticks and for pictures.

local errors = require("cairn.core.errors")
local modules = require("cairn.core.modules")
local native = require("cairn.core.native")
local value_types = require("cairn.core.value_types")
local roots = require("cairn.state.roots")
local coroutines = require("cairn.stdlib.coroutines")
local ordered = require("cairn.stdlib.ordered")
local console = require("cairn.tools.console")

local runtime = native.runtime

local testing = {}

---@type { name: string, options: table, body: function }[]
local declared = {}
---@type thread
local thread

local test = setmetatable({}, {
  __call = function(_, name, options, body)
    if body == nil then
      options, body = {}, options
    end
    if type(name) ~= "string" or type(options) ~= "table" or type(body) ~= "function" then
      errors.raise('a test is declared as test("what it shows", function() ... end)')
    end
    runtime.declare_test(name, options)
    declared[#declared + 1] = { name = name, options = options, body = body }
  end,
  __index = function(members, key)
    native.raise_unknown("test has no '%s'", key, members)
  end,
})

--- Yields to the runner, so that it can carry out the request that was just made.
---@param what string
local function yield_to_runner(what)
  if coroutine.running() ~= thread then
    errors.raise("%s works only in a test's own code, not in a part's callback, a timer or another coroutine", what)
  end
  local problem = coroutine.yield(testing)
  if problem then
    errors.raise("%s", problem)
  end
end

---@param ticks integer?
function test.step(ticks)
  if ticks ~= nil and (type(ticks) ~= "number" or ticks % 1 ~= 0) then
    errors.raise("test.step: expected a whole number of ticks, got %s", console.format(ticks, 1))
  end
  runtime.test_step(ticks or 1)
  yield_to_runner("test.step")
end

---@param holds fun(): any
---@param most_ticks integer?
---@return any
function test.step_until(holds, most_ticks)
  most_ticks = most_ticks or 600
  for _ = 1, most_ticks do
    local found = holds()
    if found then
      return found
    end
    test.step()
  end
  return holds() or errors.raise("it still had not happened after %d ticks", most_ticks)
end

---@param name string
---@param options { value: number?, player: integer? }?
function test.hold(name, options)
  runtime.test_hold(name, options)
end

---@param name string
---@param options { player: integer? }?
function test.release(name, options)
  runtime.test_release(name, options)
end

---@param name string
---@param options { value: number?, player: integer? }?
function test.press(name, options)
  test.hold(name, options)
  test.step()
  test.release(name, options)
  test.step()
end

---@param target any An entity, or a vec3 of pixels.
function test.point_at(target)
  runtime.test_point_at(target)
end

---@param target any
---@param button string?
function test.click(target, button)
  test.point_at(target)
  test.step()
  test.press(button or "mouse_left")
end

---@param text string
function test.type(text)
  runtime.test_type(text)
  test.step()
end

---@param name string
function test.screenshot(name)
  runtime.test_screenshot(name)
  yield_to_runner("test.screenshot")
end

---@param options table?
function test.go_online(options)
  runtime.test_go_online(options)
  yield_to_runner("test.go_online")
end

---@param machine integer
---@param line string
---@return string
function test.on(machine, line)
  return (runtime.test_on(machine, line))
end

---@return integer?
function test.exit_code()
  return (runtime.test_exit_code())
end

---@param first any
---@param second any
---@param compared table<any, table> For each table, those that it has been compared with, so that cycles end.
---@return boolean
local function deep_equal(first, second, compared)
  if value_types.of(first) ~= "table" or value_types.of(second) ~= "table" then
    return first == second
  end
  compared[first] = compared[first] or {}
  if compared[first][second] then
    return true
  end
  compared[first][second] = true
  for key, item in ordered.pairs(first) do
    if not deep_equal(item, second[key], compared) then
      return false
    end
  end
  for key in ordered.pairs(second) do
    if rawequal(first[key], nil) then
      return false
    end
  end
  return true
end

---@param actual any
---@param expected any
function test.equal(actual, expected)
  if not deep_equal(actual, expected, {}) then
    local wanted, got = console.format(expected, 1), console.format(actual, 1)
    local hint = ", which differs in what is not shown: compare fractions with test.near"
    errors.raise("expected %s, got %s%s", wanted, got, wanted == got and hint or "")
  end
end

---@param actual any
---@param expected any A number, a vec3 or a quat.
---@param tolerance number?
function test.near(actual, expected, tolerance)
  local kind = value_types.of(expected)
  if kind ~= "number" and kind ~= "vec3" and kind ~= "quat" then
    errors.expected("test.near", "a number, a vec3 or a quat to compare with", expected)
  end
  tolerance = tolerance or 1e-6
  local difference = value_types.of(actual) ~= kind and math.huge
    or kind == "number" and (actual == expected and 0 or math.abs(actual - expected))
    or kind == "quat" and actual:angle_to(expected)
    or actual:distance(expected)
  if not (difference <= tolerance) then
    errors.raise("expected %s to within %s, got %s", tostring(expected), tolerance, console.format(actual, 1))
  end
end

--- Prepares to run the top level of a file or, given a number, one of the tests that it has declared.
---@param file string
---@param number integer?
function testing.begin(file, number)
  modules.fixed_globals.test = test
  roots.name_table(test, "test")
  local body = number and declared[number].body or modules.compile(file)
  errors.callback = body
  thread = coroutine.create(body)
  roots.test = thread
end

--- Resumes the test, and returns whether it has ended.
---@param problem string? An error to raise at the point where the test yielded.
---@return boolean
function testing.resume(problem)
  local yielded = coroutines.unwrap(thread, coroutines.resume(thread, problem))
  if coroutine.status(thread) ~= "dead" and yielded ~= testing then
    errors.throw(errors.make_report("a test waits with test.step, not with coroutine.yield", thread))
  end
  return coroutine.status(thread) == "dead"
end

return testing
