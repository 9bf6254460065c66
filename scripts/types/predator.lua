---@meta

---@alias predator.Button "up"|"down"|"left"|"right"

---@class predator.Piece: grid.Cell
---@field seat integer Whose piece it is.
---@field name string The player's name.
---@field side "prey"|"predator" A mouse or a cat.
---@field team integer Its team within the side, from 0.
---@field x integer The column, from 0 at the left.
---@field y integer The row, from 0 at the top.
---@field alive boolean Whether it is still on the board.

---@class predator.View: cabinet.View, grid.Size
---@field width integer The board's columns.
---@field height integer The board's rows.
---@field radius integer How many cells a piece sees each way; 0 for no fog.
---@field me predator.Piece The viewer's piece; absent for a spectator.
---@field pieces predator.Piece[] The visible pieces in seat order, the viewer's included.
---@field prey_left integer How many prey are on the board, seen or not.
---@field moves_left? integer Moves until the prey win; absent with no limit.

---@class predator.Rules
---@field radius integer How many cells a piece sees each way; 0 turns the fog off.
---@field show_side boolean Whether a piece also sees every piece of its side.
---@field show_team boolean Whether a piece also sees every piece of its side and team.
---@field prey_teams integer How many teams of prey there may be.
---@field predator_teams integer How many teams of predators there may be.
---@field wrap boolean Whether leaving by one edge enters by the opposite.
---@field moves_per_second number The pace of the game.
---@field max_moves integer The prey win if one lasts this long; 0 for no limit.
---@field open_ended boolean Whether only `max_moves` or a mod ends a round.

---@class predator.Route
---@field button? predator.Button The first step; absent at the goal itself.
---@field length integer The steps in all.

---@class predator.Move: grid.Cell
---@field distance? integer The steps from there to the cell that was given, if there is a way.
---@field button predator.Button What to return to take the step.
---@field x integer The column that it leads to.
---@field y integer The row that it leads to.

---@class predator.event.catch
---@field seat integer The prey.
---@field by integer The predator.
---@field x integer The column where the predator now stands.
---@field y integer The row where the predator now stands.

---@class predator.event.death
---@field seat integer Whose piece the command `kill` took.

---@class predator.event.respawn
---@field seat integer Whose piece is back.

---@class predator.event.side_change
---@field seat integer Whose piece.
---@field side "prey"|"predator" What it is now.

---@class predator.query.path
---@field x integer The goal's column.
---@field y integer The goal's row.

---@class predator.query.moves
---@field x? integer The column of a cell to measure each step's distance to.
---@field y? integer That cell's row.

---@class predator.query.distances
---@field from grid.Cell[] Where to measure from; the nearest counts.
---@field to grid.Cell[] Where to measure to.

---@class predator.query.visible
---@field x integer The column.
---@field y integer The row.

---@class predator.query.tiles

---@class predator.command.move
---@field seat integer Whose piece.
---@field button predator.Button Which way.

---@class predator.command.set_tile
---@field x integer The column.
---@field y integer The row.
---@field tile "."|"#" Floor or a wall.

---@class predator.command.set_radius
---@field radius integer Cells each way; 0 turns the fog off.

---@class predator.command.kill
---@field seat integer Whose piece.

---@class predator.command.respawn
---@field seat integer Whose piece.
---@field x? integer The column. With neither x nor y, a safe place is found.
---@field y? integer The row.

---@class predator.command.teleport
---@field seat integer Whose piece.
---@field x integer The column.
---@field y integer The row.

---@class predator.command.set_side
---@field seat integer Whose piece.
---@field side "prey"|"predator" What it becomes.
---@field team? integer Its team there; the same number as before if absent.

---@class predator.Game: cabinet.Game
---@field path fun(args: predator.query.path|grid.Cell): predator.Route?
---@field moves fun(args: predator.query.moves): predator.Move[]
---@field distances fun(args: predator.query.distances): (integer?)[]
---@field visible fun(args: predator.query.visible|grid.Cell): boolean
---@field tiles fun(args: predator.query.tiles): string[]
---@field move fun(args: predator.command.move)
---@field set_tile fun(args: predator.command.set_tile)
---@field set_radius fun(args: predator.command.set_radius)
---@field kill fun(args: predator.command.kill)
---@field respawn fun(args: predator.command.respawn)
---@field teleport fun(args: predator.command.teleport)
---@field set_side fun(args: predator.command.set_side)
