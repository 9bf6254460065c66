---@meta

---@alias snake.Direction "up"|"down"|"left"|"right"

---@class snake.Cell
---@field x integer
---@field y integer

---@class snake.SeenSnake: snake.Cell
---@field x integer the head's column
---@field y integer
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
---@field x integer
---@field y integer
---@field direction snake.Direction
---@field is_free boolean

---@class snake.Rules
---@field speed integer cells a second
---@field length integer the cells of a snake at the start
---@field growth integer the cells that an apple adds
---@field food integer the apples on the board
---@field seconds integer the time limit

---@class snake.event.eat
---@field seat integer
---@field x integer
---@field y integer

---@class snake.event.crash
---@field seat integer
---@field by? integer the snake that it hit
---@field x integer
---@field y integer

---@class snake.query.moves

---@class snake.query.space
---@field x integer
---@field y integer
---@field limit? integer 100 if absent

---@class snake.command.drop_food
---@field x? integer
---@field y? integer

---@class snake.command.grow
---@field seat integer
---@field cells integer

---@class snake.Game: cabinet.Game
---@field moves fun(args: snake.query.moves): snake.Move[]
---@field space fun(args: snake.query.space|snake.Cell): integer
---@field drop_food fun(args: snake.command.drop_food)
---@field grow fun(args: snake.command.grow)
