std = "lua54"
max_line_length = 120
exclude_files = { "target" }

-- What the host gives a script, and what a script gives the host.
read_globals = {
  "game", "radio", "draw", "plot", "birth", "options_of",
  "players", "options", "score", "finish", "end_round", "banner", "after", "every",
  "mark", "publish", "hud", "badge", "sound", "define_sound", "replace_scoring",
  "define_sprite", "define_button", "skin", "layer", "team_color",
}
globals = { "think", "on", "rules", "arena" }

files["host/engine/src/script/lua"] = { globals = { "coroutine", "math", "string", "table" } }
files["scripts/*/protocol.lua"] = { globals = { "arguments", "parse", "move", "reply" } }
files["scripts/types"] = { allow_defined_top = true, unused = false, ignore = { "12[12]", "13[1]" } }

local game = {
  read_globals = { "info", "emit", "refuse", "copy", "seat_color", "canvas" },
  globals = {
    "new", "stage", "tick", "outcome", "status", "is_alive", "view", "draw", "draw_badge", "figures", "join", "leave",
    "query", "command", "imagine", "has_fog", "sees", "observe", "safety",
  },
}
files["games/*/*.lua"], files["host/tests/games"] = game, game
files["host/engine/src/script/starters/pong.lua"] = game
