---@meta
-- Snake's view and queries, as docs/snake.md describes them.

---@alias snake.Direction "up"|"down"|"left"|"right"

---@class snake.Cell
---@field x integer
---@field y integer

---@class snake.SeenSnake: snake.Cell
---@field seat integer
---@field team integer?
---@field alive boolean
---@field direction snake.Direction
---@field growth integer the ticks for which its tail will stay where it is
---@field body snake.Cell[] the head first; empty once it is dead

---@class snake.View: cabinet.View
---@field width integer
---@field height integer
---@field rows string[] `#` is a hedge; the cell (x, y) is `rows[y + 1]:sub(x + 1, x + 1)`
---@field snakes snake.SeenSnake[] by seat
---@field me snake.SeenSnake
---@field food snake.Cell[]
---@field ticks_left integer

---@class snake.Move: snake.Cell
---@field direction snake.Direction
---@field is_free boolean

---@class snake.Game: cabinet.Game
---@field moves fun(query: {}): snake.Move[]
---@field space fun(query: { x: integer, y: integer, limit: integer? }): integer
---@field drop_food fun(command: { x: integer?, y: integer? })
---@field grow fun(command: { seat: integer, cells: integer })
