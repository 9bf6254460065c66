---@meta

---@class cervi.Worm
---@field seat integer Whose worm it is.
---@field team? integer Its team, if it is in one.
---@field x number Pixels from the left edge.
---@field y number Pixels from the top edge.
---@field angle number The heading in radians, clockwise from rightwards, from 0 to 2 pi.
---@field speed number Pixels a second, now.
---@field radius number The radius of its tightest turn, in pixels.
---@field alive boolean Whether it is still in the round.

---@class cervi.View: cabinet.View
---@field width integer The field's width in pixels.
---@field height integer The field's height in pixels.
---@field me cervi.Worm The bot's own worm. A spectator's view, as a mod gets, has none.
---@field worms cervi.Worm[] Every worm, by seat.

---@class cervi.Start
---@field x number Pixels from the left edge.
---@field y number Pixels from the top edge.
---@field degrees number The heading, clockwise from rightwards.
---@field speed? number The target speed; drawn as usual if absent.

---@class cervi.Rules
---@field placing "look_at_center"|"look_from_center" How the worms stand at the start.
---@field min_speed number The lowest target speed that a worm may draw.
---@field max_speed number Target speeds are drawn below this.
---@field rotation_speed number The tightest circle has a radius of 150 divided by this.
---@field speed_up number What each crash adds to the survivors' target speeds.
---@field rotation_loss number What each crash takes from the survivors' rotation speeds.
---@field round_seconds integer The time limit of a round; 0 for none.
---@field open_ended boolean Whether only the time limit or a mod ends a round.
---@field starts? cervi.Start[] Starts by seat, used instead of the placing.

---@class cervi.event.crash
---@field seat integer Whose worm crashed.
---@field cause "edge"|"wall"|"trail"|"killed" What it hit.
---@field by? integer The owner of the trail, when the cause is a trail.

---@class cervi.event.respawn
---@field seat integer Whose worm is back.

---@class cervi.query.rays
---@field angles number[] Up to 360 angles, in radians clockwise from the heading.
---@field range? number How far to look; the whole field if absent.

---@class cervi.query.survival
---@field steer? "left"|"straight"|"right" Which way to turn; straight if absent.
---@field turn_ticks? number How long to turn; all the time if absent.
---@field ticks? number How long to look ahead; 100 if absent.

---@class cervi.query.room
---@field x? number The point's x; the head's if absent.
---@field y? number The point's y; the head's if absent.
---@field limit? number Where to stop counting; 10000 if absent.

---@class cervi.query.territory
---@field grain? number The side of the empty squares that are counted; 10 if absent.

---@class cervi.Territory
---@field pixels integer[] By seat, what it can reach before any other.
---@field alone boolean Whether this seat's ground borders on nobody else's.

---@class cervi.command.set_speed
---@field seat integer Whose worm.
---@field speed number Pixels a second, from 1 to 1000.

---@class cervi.command.set_pen
---@field seat integer Whose worm.
---@field down boolean Whether the worm leaves a trail.

---@class cervi.command.add_wall
---@field x number The left edge.
---@field y number The top edge.
---@field width number The extent rightwards.
---@field height number The extent downwards.

---@class cervi.command.clear_trails

---@class cervi.command.set_rotation_speed
---@field seat integer Whose worm.
---@field rotation_speed number From 1 to 30.

---@class cervi.command.kill
---@field seat integer Whose worm.

---@class cervi.command.respawn
---@field seat integer Whose worm.
---@field x? number Pixels from the left edge. With neither x nor y, a safe place is found.
---@field y? number Pixels from the top edge.

---@class cervi.command.teleport
---@field seat integer Whose worm.
---@field x number Pixels from the left edge.
---@field y number Pixels from the top edge.

---@class cervi.Game: cabinet.Game
---@field rays fun(args: cervi.query.rays): number[]
---@field survival fun(args: cervi.query.survival): integer
---@field room fun(args: cervi.query.room): integer
---@field territory fun(args: cervi.query.territory): cervi.Territory
---@field set_speed fun(args: cervi.command.set_speed)
---@field set_pen fun(args: cervi.command.set_pen)
---@field add_wall fun(args: cervi.command.add_wall)
---@field clear_trails fun(args: cervi.command.clear_trails)
---@field set_rotation_speed fun(args: cervi.command.set_rotation_speed)
---@field kill fun(args: cervi.command.kill)
---@field respawn fun(args: cervi.command.respawn)
---@field teleport fun(args: cervi.command.teleport)
