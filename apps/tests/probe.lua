-- Added to a copy of the playground, to print what the window test's keys and clicks have done.
local Probe = cairn.part("Probe", {})

local newest, home, home_forward, home_right
local reported = {}

local function report(line)
  if not reported[line] then
    reported[line] = true
    print(line)
  end
end

function Probe:late_update()
  local camera, props = cairn.camera, cairn.find_all("Prop")
  if not home then
    newest, home, home_forward, home_right = props[#props].id, camera.position, camera.forward, camera.right
    report("ready")
  end
  for _, prop in ipairs(props) do
    if prop.id > newest then
      newest = prop.id
      report("new " .. prop.name)
      if prop.name == "cannonball" then
        local way = (prop.position - home):normalized()
        report(("launched %.1f degrees to the right"):format(math.deg(math.asin(way:dot(home_right)))))
      end
    end
  end
  if (camera.position - home):dot(home_forward) > 1 then
    report("flew ahead")
  end
  if cairn.input.relative_mouse then
    report("looking")
  end
  if camera.forward:dot(home_right) > 0.2 then
    report("turned right")
  end
  report("size " .. cairn.window.size)
end

cairn.spawn { Probe = {} }
