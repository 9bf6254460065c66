---@meta

---@alias bomberman.Direction "up"|"down"|"left"|"right"
---@alias bomberman.Button bomberman.Direction|"bomb"
---@alias bomberman.Curse "slow"|"hyperactive"|"wet"|"mirror"|"too_fast"
---@alias bomberman.Kind "bomb"|"power"|"speed"|"kick"|"shield"|"throw"|"resurrect"|"disguised"|bomberman.Curse

---@class bomberman.Player
---@field seat integer Whose character it is.
---@field team? integer Its team, if it is in one.
---@field x number In tiles from the left, whole at a tile's centre.
---@field y number In tiles from the top, whole at a tile's centre.
---@field alive boolean Whether it is still in the round.
---@field bombs integer The most bombs at a time.
---@field power integer How many tiles its flames reach.
---@field speed number Tiles a second, any curse included.
---@field shields integer How many blasts it can absorb.
---@field kick boolean Whether it can kick bombs.
---@field throw boolean Whether it can throw bombs.
---@field facing bomberman.Direction The way that it last walked, and would throw.
---@field skid? bomberman.Direction The way that it slides on over ice if it holds no direction.
---@field curse? bomberman.Curse The bad bonus in force.

---@class bomberman.Bomb
---@field x number In tiles; whole unless it is moving.
---@field y number In tiles; whole unless it is moving.
---@field owner? integer Who dropped it; absent if a command added it.
---@field power integer How many tiles its flames reach.
---@field fuse_ms integer The time left, unless a chain comes first.
---@field motion? "sliding"|"thrown"|"loaded"|"launched" Absent at rest. The last two are in and above a mortar.
---@field direction? bomberman.Direction The way that it slides or was thrown.
---@field speed? number Tiles a second in that direction.

---@class bomberman.Flame: grid.Cell
---@field x integer The column.
---@field y integer The row.
---@field remaining_ms integer How much longer it burns.

---@class bomberman.Fire: grid.Cell
---@field x integer The column.
---@field y integer The row.
---@field from_ms integer The time until its first flame; 0 while it burns.
---@field until_ms integer The time until its last flame is out.

---@class bomberman.Bonus: grid.Cell
---@field x integer The column.
---@field y integer The row.
---@field kind bomberman.Kind Which bonus.

---@class bomberman.View: cabinet.View
---@field width integer The map's columns.
---@field height integer The map's rows.
---@field me bomberman.Player The viewer; absent for a spectator.
---@field players bomberman.Player[] Everyone by seat, alive or not.
---@field bombs bomberman.Bomb[] The bombs, oldest first.
---@field flames bomberman.Flame[] The burning tiles.
---@field bonuses bomberman.Bonus[] The bonuses that lie open.
---@field tiles string[] By row: `.` ground, `#` wall, `+` bricks, `o` hole, `~` ice, `m` mortar, `^v<>` arrows.

---@class bomberman.Rules
---@field speed number Everyone's speed at the start, in tiles a second.
---@field bombs integer How many bombs at a time everyone starts with.
---@field power integer How many tiles everyone's flames reach at the start.
---@field round_seconds integer The time limit of a round.
---@field fuse_ms integer The time from a bomb's drop to its blast.
---@field flame_ms integer How long a flame burns, and a spent shield protects.
---@field curse_ms integer How long a bad bonus lasts.
---@field brick_bonus_chance number The share of bricks without a bonus of their own that hide a random one.
---@field shuffle_starts boolean Whether the starts are dealt out anew for each round.
---@field friendly_fire boolean Whether a team-mate's flames hurt.
---@field open_ended boolean Whether only the time limit or a mod ends a round.
---@field overtime_seconds integer How long play goes on past the time limit, for a mod to end it.
---@field outlive_ms integer How much longer the last player has to live to win.
---@field chain_ms integer The time from a flame's touching a bomb to its blast.
---@field kick_speed integer The speed of a kicked bomb; 0 for the kicker's own.
---@field max_speed integer Bonuses make nobody faster than this.
---@field max_bombs integer Bonuses give nobody more bombs than this.
---@field max_power integer Bonuses give nobody longer flames than this.
---@field shields_add_up boolean Whether a player can have more than one shield.
---@field bonuses_stop_flames boolean Whether an open bonus stops the flame that destroys it.
---@field bonuses_cure boolean Whether any bonus ends a curse.

---@class bomberman.Route
---@field button? bomberman.Direction The first step; absent at the goal itself.
---@field length integer The steps in all.

---@class bomberman.Nearest: bomberman.Route, grid.Cell
---@field button? bomberman.Direction The first step; absent at the goal itself.
---@field length integer The steps in all; 1 beside a brick.
---@field x integer The goal's column.
---@field y integer The goal's row.

---@class bomberman.event.drop
---@field seat integer Who dropped the bomb.
---@field x integer The column.
---@field y integer The row.

---@class bomberman.event.explode
---@field owner? integer Who dropped the bomb; absent if a command added it.
---@field x integer The column.
---@field y integer The row.

---@class bomberman.event.brick
---@field x integer The column.
---@field y integer The row.
---@field by? integer The bomb's owner, if it had one.

---@class bomberman.event.pickup
---@field seat integer Who took the bonus.
---@field kind bomberman.Kind Which bonus.

---@class bomberman.event.kick
---@field seat integer Who kicked.

---@class bomberman.event.shielded
---@field seat integer Whose shield was spent.

---@class bomberman.event.death
---@field seat integer Who died.
---@field by? integer The bomb's owner; absent for a hole, a wall, a command or a bomb without one.

---@class bomberman.event.respawn
---@field seat integer Who is back.

---@class bomberman.event.throw
---@field seat integer Who threw.

---@class bomberman.event.skid
---@field seat integer Who began to slide on ice.

---@class bomberman.event.fall
---@field seat integer Who fell down a hole.

---@class bomberman.event.deflect
---@field owner? integer Who dropped the bomb; absent if a command added it.
---@field x integer The column.
---@field y integer The row.

---@class bomberman.event.load
---@field owner? integer Who dropped the bomb; absent if a command added it.
---@field x integer The column.
---@field y integer The row.

---@class bomberman.event.launch
---@field owner? integer Who dropped the bomb; absent if a command added it.
---@field x integer The column.
---@field y integer The row.

---@class bomberman.event.land
---@field owner? integer Who dropped the bomb; absent if a command added it.
---@field x integer The column.
---@field y integer The row.

---@class bomberman.event.sink
---@field owner? integer Who dropped the bomb; absent if a command added it.
---@field x integer The column.
---@field y integer The row.

---@class bomberman.query.burns_in
---@field x number The column, rounded to the nearest.
---@field y number The row, rounded to the nearest.

---@class bomberman.query.path
---@field x number The goal's column, rounded to the nearest.
---@field y number The goal's row, rounded to the nearest.

---@class bomberman.query.nearest
---@field what "safe"|"brick"|"bonus"|"enemy" What to look for.

---@class bomberman.query.can_escape

---@class bomberman.query.danger

---@class bomberman.command.set_tile
---@field x integer The column.
---@field y integer The row.
---@field tile string An arena's two letters, such as "WN" or "GP".

---@class bomberman.command.add_bomb
---@field x integer The column.
---@field y integer The row.
---@field power? integer How many tiles its flames reach; the rule `power` if left out.
---@field fuse_ms? integer The time until its blast; the rule `fuse_ms` if left out.

---@class bomberman.command.give
---@field seat integer Who gets the bonus.
---@field kind bomberman.Kind Which bonus.

---@class bomberman.command.take
---@field seat integer Who loses it.
---@field kind bomberman.Kind Which bonus.

---@class bomberman.command.set_speed
---@field seat integer Whose.
---@field speed number Tiles a second.

---@class bomberman.command.kill
---@field seat integer Which player.

---@class bomberman.command.respawn
---@field seat integer Which player.
---@field x? number The column, rounded to the nearest. With neither x nor y, a safe place is found.
---@field y? number The row, rounded to the nearest.

---@class bomberman.command.teleport
---@field seat integer Which player.
---@field x number The column, rounded to the nearest.
---@field y number The row, rounded to the nearest.

---@class bomberman.Game: cabinet.Game
---@field burns_in fun(args: bomberman.query.burns_in|grid.Cell): integer?
---@field path fun(args: bomberman.query.path|grid.Cell): bomberman.Route?
---@field nearest fun(args: bomberman.query.nearest): bomberman.Nearest?
---@field can_escape fun(args: bomberman.query.can_escape): boolean
---@field danger fun(args: bomberman.query.danger): bomberman.Fire[]
---@field set_tile fun(args: bomberman.command.set_tile)
---@field add_bomb fun(args: bomberman.command.add_bomb)
---@field give fun(args: bomberman.command.give)
---@field take fun(args: bomberman.command.take)
---@field set_speed fun(args: bomberman.command.set_speed)
---@field kill fun(args: bomberman.command.kill)
---@field respawn fun(args: bomberman.command.respawn)
---@field teleport fun(args: bomberman.command.teleport)
