-- Hosts, finds, joins and leaves games. Nothing else in the game knows of the network.

local Menu = cairn.part("Menu", { state = "offline", searched = false })

local SOFA_KEYS = "P1:  W A S D,  Space jumps,  left Shift dashes        "
  .. "P2:  arrows,  Enter jumps,  right Shift dashes        Esc:  play online"
local ONLINE_KEYS = "W A S D moves,  Space jumps,  left Shift dashes        Esc:  menu"

---@param status NetStatus
---@return string
local function describe(status)
  if status.state == "offline" then
    return status.problem or ""
  end
  local states = {
    connecting = "Connecting…",
    reconnecting = "Reconnecting…",
    waiting = "Waiting for players…",
    playing = ("%d online,  ping %d ms"):format(status.players, status.ping),
  }
  return states[status.state] .. (status.is_host and "\nCode  " .. status.code or "")
end

function Menu:list_games()
  local list, games = cairn.find("games"), cairn.net.games()
  for index = #games + 1, #list.children do
    list.children[#games + 1]:destroy()
  end
  for index, game in ipairs(games) do
    local row = list.children[index] or cairn.spawn { parent = list, Button = { message = "pick" } }
    row.name = game.address
    row.Button.text = ("%s    %d of %d players"):format(game.address, game.players, game.max_players)
  end
  list.visible = #games > 0
end

function Menu:update()
  local page, status = cairn.find("page"), cairn.net.status()
  if cairn.input.pressed("menu") then
    page.visible = not page.visible
  end
  if status.state ~= self.state and status.state == "playing" then
    page.visible = false
  end
  self.state = status.state
  self:list_games()

  local online, text = status.state ~= "offline", describe(status)
  cairn.find("offline").visible = not online
  cairn.find("leave").visible = online
  cairn.find("link").visible = text ~= "" and not page.visible
  cairn.find("link").Text.text = text
  if text == "" and self.searched and #cairn.net.games() == 0 then
    text = "No games found yet"
  end
  cairn.find("status").Text.text = text

  local playing = status.state == "playing"
  cairn.find("keys").Text.text = playing and ONLINE_KEYS or SOFA_KEYS
  cairn.find("hud").Hud.own_player = playing and cairn.net.local_player or 0
end

function Menu:on_host()
  cairn.net.host { players = 1, listed = true }
end

function Menu:on_search()
  self.searched = true
  cairn.net.search()
end

---@param row Entity
function Menu:on_pick(row)
  cairn.find("address").TextField.value = row.name
  cairn.ui.focus = cairn.find("code")
end

---@param spectate boolean
local function join(spectate)
  cairn.net.join {
    address = cairn.find("address").TextField.value,
    code = cairn.find("code").TextField.value,
    spectate = spectate,
  }
end

function Menu:on_join()
  join(false)
end

function Menu:on_watch()
  join(true)
end

function Menu:on_leave()
  cairn.net.leave()
end

function Menu:on_resume()
  cairn.find("page").visible = false
end

function Menu:on_quit()
  cairn.quit()
end
