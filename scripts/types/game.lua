---@meta
-- What a game in Lua is given. It defines `new`, `tick`, `outcome` and `draw` itself, and any others.

---@alias cabinet.Color integer `0xRRGGBB`, or what `canvas.faded` or `canvas.mix` has given
---@alias cabinet.Held table<string, boolean> by button

--- A rule, or a field of a query or a command. It is a whole number if all of its numbers are written as whole.
---@class cabinet.Field
---@field default? number|boolean|string only a rule has one
---@field min? number
---@field max? number
---@field choices? string[]
---@field title? string what a menu calls it
---@field meaning? string

--- Names alone, or each with its meaning, or with that and its fields.
---@alias cabinet.Messages table<integer|string, string|{ meaning: string?, fields: table? }>

--- What `stage(state)` returns. What it leaves out is as in `info`.
---@class cabinet.Stage
---@field size? number[] the width and height, in the game's own units
---@field origin? number[] the top left corner
---@field unit? number pixels for each unit at the natural size
---@field ticks_per_second? number

---@class cabinet.Layout
---@field version? integer
---@field planes? table<integer|string, string|integer> names, or each with its greatest value
---@field width? integer
---@field height? integer
---@field rays? string[]
---@field ray_count? integer
---@field vector? string[]

---@class cabinet.Info: cabinet.Stage
---@field name? string by default that of the file or the folder
---@field title? string
---@field instructions? string by default the comment on the first line
---@field seats? integer|integer[] how many play; or the fewest and the most
---@field sides? string[]
---@field teams? boolean whether players may form teams in a game without sides
---@field table? (string|{ bot: string, side: string? })[] who plays when nobody is named
---@field buttons? string[]
---@field one_shot? string[] the buttons that last one tick for each press
---@field think_every? integer ticks between a bot's decisions
---@field rules? table<string, number|boolean|string|cabinet.Field>
---@field events? cabinet.Messages
---@field queries? cabinet.Messages
---@field commands? cabinet.Messages
---@field has_secrets? boolean false allows look-ahead in a game that has a `view` and no `imagine`
---@field has_layers? boolean whether `draw` heeds `look.layers` and `look.skinned`
---@field bots? table<string, string> the text of each
---@field arenas? table<string, string> the text of each
---@field default_arena? string
---@field actions? string[][] the sets of buttons that an agent chooses among
---@field observation? cabinet.Layout

---@class cabinet.Setup
---@field players cabinet.Player[] by seat
---@field arena string its text

---@class cabinet.Look
---@field eyes integer[] the seats whose sight to show; empty for a spectator
---@field progress number from 0 to 1 through the next tick
---@field layers { floor: boolean, pieces: boolean, labels: boolean } those to draw, in a game that `has_layers`
---@field skinned boolean[] by seat, whether a mod draws its living piece

---@class cabinet.Figure
---@field seat integer
---@field position number[]|{ x: number, y: number }
---@field angle? number the way that it faces, in degrees clockwise from the right

---@class cabinet.Status
---@field alive? boolean
---@field out? boolean whether a dead seat never comes back
---@field color? cabinet.Color
---@field position? number[]|{ x: number, y: number }
---@field badges? table<string, integer> counts for the scoreboard
---@field side? string
---@field team? integer

---@class cabinet.ObservedMark
---@field x number
---@field y number
---@field width number
---@field height number
---@field owner? integer

--- What `observe` fills. Whatever it leaves out is 0.
---@class cabinet.Arrays
---@field planes table<string, integer[][]> by name, row and column
---@field rays table<string, number[]>
---@field vector table<string, number>

--- Points `{ x, y }`, and curves `{ control_x, control_y, x, y }`.
---@class cabinet.Path
---@field [integer] number[]|{ x: number, y: number }
---@field closed? boolean

---@class cabinet.Pose
---@field width? number by default one unit for each letter
---@field height? number
---@field frame? number from 1, and going round
---@field flip? boolean swaps left and right
---@field angle? number degrees clockwise
---@field color? cabinet.Color for the letters whose colour is "owner"

--- Says what the game is, once, at the top of the file.
---@param game cabinet.Info
function info(game) end

--- Tells mods, sounds and traces what has happened.
---@param event string one of `info`'s events
---@param fields? table
function emit(event, fields) end

--- Turns down a setup, a newcomer, a query or a command, and leaves the round as it was.
---@param reason string
---@param arena_line? integer
function refuse(reason, arena_line) end

--- A deep copy that keeps metatables, sharing and circles.
---@generic T
---@param value T
---@return T
function copy(value) end

---@param seat integer
---@return cabinet.Color
function seat_color(seat) end

--- What bots may ask: `function query.NAME(state, seat, arguments)`.
---@type table<string, fun(state: any, seat: integer, arguments: any): any>
query = {}

--- What mods may do: `function command.NAME(state, arguments)`.
---@type table<string, fun(state: any, arguments: any)>
command = {}

--- For `draw` and `draw_badge`, in the game's own units.
---@class cabinet.Canvas
---@field clear fun(color: cabinet.Color)
---@field rect fun(x: number, y: number, width: number, height: number, color: cabinet.Color)
---@field rounded_rect fun(x: number, y: number, width: number, height: number, radius: number, color: cabinet.Color)
---@field circle fun(x: number, y: number, radius: number, color: cabinet.Color)
---@field ellipse fun(x: number, y: number, radius_x: number, radius_y: number, color: cabinet.Color)
---@field ring fun(x: number, y: number, radius: number, width: number, color: cabinet.Color)
---@field glow fun(x: number, y: number, radius: number, color: cabinet.Color)
---@field line fun(x1: number, y1: number, x2: number, y2: number, width: number, color: cabinet.Color)
---@field fill fun(path: cabinet.Path, color: cabinet.Color)
---@field stroke fun(path: cabinet.Path, width: number, color: cabinet.Color)
---@field text fun(text: string|number, x: number, y: number, size: number, color: cabinet.Color, align?: cabinet.Align)
---@field text_width fun(text: string|number, size: number): number
---@field sprite fun(name: string, x: number, y: number, pose?: cabinet.Pose)
---@field camera fun(x?: number, y?: number) moves what is shown by so much, or back
---@field faded fun(color: cabinet.Color, opacity: number): cabinet.Color
---@field mix fun(color: cabinet.Color, other: cabinet.Color, share: number): cabinet.Color
canvas = {}

---@alias cabinet.Align "left"|"center"|"right"
