---@meta
-- What every game offers a script. Each game's own file adds its view, queries and commands.

---@alias cabinet.Buttons string|string[]|nil a button's name, a list of them, or nothing

---@class cabinet.RadioMessage
---@field seat integer who sent it
---@field value any

---@class cabinet.SeenMark
---@field id integer
---@field kind string
---@field x number
---@field y number
---@field owner? integer
---@field data? any

---@class cabinet.View
---@field seat integer this bot's seat, from 1
---@field round integer from 1
---@field tick integer 0 at a round's first think
---@field radio cabinet.RadioMessage[] what team-mates sent at their last think
---@field marks cabinet.SeenMark[] the mods' marks that this seat can see
---@field published table<string, any> what mods have published
---@field layers? table<string, string[]> the rows of the mods' layers of cells, with `?` under the fog

--- An imagined round, which lasts until `think` returns. It has the game's queries as methods too.
---@class cabinet.Sim
---@field step fun(self: cabinet.Sim, buttons?: table<integer, cabinet.Buttons>, ticks?: integer): integer
---@field view fun(self: cabinet.Sim): any
---@field copy fun(self: cabinet.Sim): cabinet.Sim
---@field alive fun(self: cabinet.Sim, seat?: integer): boolean
---@field places fun(self: cabinet.Sim): integer[]?
---@field [string] function

--- The game's queries and, for a mod, its commands. Cast it to see them: `---@cast game cervi.Game`.
---@class cabinet.Game
---@field view fun(): any mods only: the spectator's view
---@field imagine fun(): cabinet.Sim bots only: a private copy of the round, with what is hidden drawn afresh
---@field [string] function
game = {}

--- The rules in force. A mod may change them at the top of its file and in `on.setup`.
---@type table<string, any>
rules = {}

--- Declares settings and gives their values, which `--set MOD.NAME=VALUE` or `-p BOT,set.NAME=VALUE` changes.
---@generic T: table
---@param defaults T
---@return T
function options(defaults) end

--- Adds a point to the plot of this name, at this tick.
---@param name string
---@param value number
function plot(name, value) end

-- Bots --------------------------------------------------------------------------------------------

radio = {}

--- Sends team-mates a value of up to 1 KiB, which they find in `view.radio` at their next think.
---@param value any
function radio.send(value) end

--- An overlay in the game's coordinates, shown while the window looks through this bot's eyes.
draw = {}

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param color? integer 0xRRGGBB
function draw.line(x1, y1, x2, y2, color) end

---@param x number
---@param y number
---@param radius number
---@param color? integer 0xRRGGBB
function draw.circle(x, y, radius, color) end

---@param x number
---@param y number
---@param text string|number
---@param color? integer 0xRRGGBB
function draw.text(x, y, text, color) end

-- Mods --------------------------------------------------------------------------------------------

---@class cabinet.Player
---@field seat integer
---@field name string
---@field side? string
---@field team? integer
---@field color integer 0xRRGGBB

---@class cabinet.Result
---@field round integer from 1
---@field places integer[] by seat
---@field winners integer[] the seats in first place
---@field draw boolean whether those are rivals, and not one player, team or side

---@alias cabinet.Icon
---| "bolt"
---| "cheese"
---| "coin"
---| "crown"
---| "eraser"
---| "flag"
---| "gem"
---| "heart"
---| "key"
---| "shield"
---| "skull"
---| "snail"
---| "star"
---| "swap"
---| "turn"

---@class cabinet.Skin
---@field color? integer|false 0xRRGGBB
---@field size? number|false
---@field width? number|false
---@field height? number|false
---@field frame? number|false from 1, and going round
---@field fps? number|false the frames that it goes on by in a second
---@field angle? number|false degrees clockwise
---@field flip? boolean
---@field face? "turn"|"flip"|false how a sprite that looks to the right follows the piece
---@field offset? number[]|false how far from its place it is drawn

--- In `:set`, `false` takes a field away.
---@class cabinet.MarkFields: cabinet.Skin
---@field kind? string the mod's own word for it
---@field x? number its centre, in the game's coordinates
---@field y? number
---@field shape? "circle"|"ring"|"rect"|false
---@field icon? cabinet.Icon|false
---@field text? string|number|false
---@field sprite? string|false
---@field follow? integer|false the seat whose piece it goes with
---@field layer? "floor"|"top"|false
---@field owner? integer|false the seat whose colour it takes
---@field seats? integer[]|false the only ones that see it
---@field through_fog? boolean
---@field data? any for bots to read

---@class cabinet.Mark: cabinet.MarkFields
---@field id integer
---@field kind string
---@field x number
---@field y number
---@field set fun(self: cabinet.Mark, changes: cabinet.MarkFields|table)
---@field remove fun(self: cabinet.Mark)

--- Its points are in the game's coordinates.
---@class cabinet.Layer
---@field width integer in cells
---@field height integer
---@field get fun(self: cabinet.Layer, x: number, y: number): string?
---@field set fun(self: cabinet.Layer, x: number, y: number, letter: string?)
---@field fill fun(self: cabinet.Layer, rows_or_letter: string[]|string?)
---@field count fun(self: cabinet.Layer, letter: string?): integer

---@class cabinet.LayerOptions
---@field size? number a cell's side
---@field layer? "floor"|"top"
---@field opacity? number of its colours
---@field through_fog? boolean
---@field scenery? boolean keeps it from bots

---@class cabinet.Timer
---@field cancel fun(self: cabinet.Timer)

---@type cabinet.Player[]
players = {}

--- A bot's handlers are `round_start(round)` and `round_end(result)`. A mod's:
--- `setup(round)`, `round_start(round)`, `round_end(result)`, `join(seat)`, `leave(seat)`,
--- `tick(tick)`, `buttons(seat, held)`, and the game's events.
---@type table<string, function>
on = {}

--- Has a piece be born, on its parent's side and with a fresh copy of its bot.
---@param parent integer a seat
---@param changes? table<string, any> to the options that it inherits
---@return integer? seat
---@return string? reason why there is none
function birth(parent, changes) end

--- The options in force of the bot in a seat, or nil if there is none.
---@param seat integer
---@return table<string, any>?
function options_of(seat) end

score = {}

---@param seat integer
---@param points number
function score.add(seat, points) end

---@param seat integer
---@return number
function score.get(seat) end

--- Ends the match after this round.
function finish() end

--- Ends the round now.
---@param places number[]|"lost" by seat, the lowest first
function end_round(places) end

--- Shows a large announcement over the game.
---@param text string
---@param seat? integer whose colour it takes
function banner(text, seat) end

--- At the top of the file: this mod does the scoring, in place of the game's own.
function replace_scoring() end

--- Puts a thing on the board until the round ends.
---@param fields cabinet.MarkFields
---@return cabinet.Mark
function mark(fields) end

--- At the top of a mod or a game. `.` and a space are clear.
---@param name string
---@param source string[]|string[][]|string rows, several frames of them, or the name of a PNG
---@param details? table a colour or "owner" for each letter; or for a PNG, `frames` and `owner`
function define_sprite(name, source, details) end

--- Draws a sprite in place of a seat's piece until the round ends; nil brings the piece back.
---@param seat integer
---@param sprite string?
---@param fields? cabinet.Skin
function skin(seat, sprite, fields) end

--- Covers the board with cells until the round ends.
---@param name string
---@param palette table<string|integer, integer|string|false> for each letter a colour, a sprite, an icon, or nothing
---@param options? cabinet.LayerOptions
---@return cabinet.Layer
function layer(name, palette, options) end

--- At the top of the file: adds a button, which `on.buttons` hears of.
---@param name string
---@param options? { one_shot: boolean? }
function define_button(name, options) end

---@param team integer
---@param side? string in a game that has sides
---@return integer? color
function team_color(team, side) end

--- Gives every bot a value in `view.published[key]` until the round ends; nil takes it away.
---@param key string
---@param value any
function publish(key, value) end

--- Sets this mod's standing line of text; nil takes it away.
---@param text string?
function hud(text) end

--- Shows a count beside a seat's name; 0 takes it away.
---@param seat integer
---@param name string an icon's, or any other
---@param count? integer 1 if absent
function badge(seat, name, count) end

--- At the top of the file: makes an effect, written as in `sounds.lua`.
---@param name string
---@param parts table
function define_sound(name, parts) end

--- Plays an effect of this mod's, or of the game's.
---@param name string
function sound(name) end

--- Calls a function once, after this much game time, unless the round ends first.
---@param seconds number
---@param callback fun()
---@return cabinet.Timer
function after(seconds, callback) end

--- Calls a function again and again until the round ends.
---@param seconds number
---@param callback fun()
---@return cabinet.Timer
function every(seconds, callback) end
