/* Cabinet's plugin ABI, version 1, for games that aren't written in Rust.
 *
 * - A library exports `const cabinet_table *cabinet_plugin_NAME(void)`, where NAME is the library's
 *   own name. The table lives for ever: the host never unloads a library.
 * - Functions are only ever appended. The host calls none that lies beyond `size`.
 * - Any thread may make a call, but never two at once on the same round.
 * - Every pointer, and the sink, is valid only until the call returns.
 * - Each call returns a cabinet_code. With CABINET_OK the sink holds what the function's comment
 *   says, and otherwise one Error. No call unwinds.
 * - Seats count from 1.
 *
 * Messages are MessagePack. A reader ignores keys that it doesn't know. Below, {...} is a map with
 * string keys, [...] an array, `T?` is T or nil, and a key in (brackets) may be left out. Any float
 * may be written as an integer.
 *
 *   Description  {name: str, max_seats: uint, think_every: uint, (title): str, (instructions): str,
 *                 (revision): uint, (min_seats): uint, (sides): [str], (teams): bool,
 *                 (table): [{bot: str, (side): str?}], (buttons): [str], (one_shot): uint,
 *                 (actions): [uint], (observation): Layout?, (has_secrets): bool,
 *                 (default_arena): str, (arena_template): str, (files): {PATH: str},
 *                 (rules): [Field], (events): [Message], (queries): [Message], (commands): [Message]}
 *                Each key means what the field of that name does in the SDK's `Info`, but for
 *                `one_shot` and each action, which are masks: bit i stands for buttons[i].
 *   Layout       {version: uint, (planes): [[NAME, GREATEST]], (width): uint, (height): uint,
 *                 (rays): [str], (ray_count): uint, (vector): [str]}
 *   Field        {name: str, (title): str, (meaning): str, (kind): str, (default): any,
 *                 (min): float?, (max): float?, (choices): [str]}
 *                `kind` is integer, number, boolean, string, array or object.
 *   Message      {name: str, (meaning): str, (fields): [Field]}
 *   Rules        {NAME: any}
 *   Setup        {seed: uint, rules: Rules, arena: str, players: [Player], (revision): uint}
 *                Rules that are left out keep their defaults. `revision` is that of the rules to
 *                play by; where it is missing or 0, play the latest.
 *   Player       {name: str, side: str?, team: uint?}
 *   Error        {message: str, (arena_line): uint?}
 *   Stage        {area: {x: float, y: float, width: float, height: float}, unit: float,
 *                 tick: {secs: uint, nanos: uint}}
 *   Status       {alive: bool, color: {r: uint, g: uint, b: uint, a: uint},
 *                 (position): {x: float, y: float}?, badges: [{name: str, count: uint}],
 *                 (out): bool, (side): str?, (team): uint?}
 *                `out` is for a seat that is dead until a command says otherwise. A game in which
 *                players change sides gives the present ones, and with each change sends an event
 *                that has a field `side` or `team`.
 *   Places       [uint?], by seat: a place from 1, or nil for an empty seat. With no 1, all have lost
 *   View         {KEY: any}, without the keys seat, round, tick and radio, which the host adds
 *   Event, Command, Query
 *                {NAME: {FIELD: any}}: a map of one entry
 */
#ifndef CABINET_H
#define CABINET_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Marks the function that gives the table. */
#ifdef _WIN32
#define CABINET_EXPORT __declspec(dllexport)
#else
#define CABINET_EXPORT __attribute__((visibility("default")))
#endif

#define CABINET_ABI_VERSION 1
/* The `progress` of a picture taken as the next tick falls due. */
#define CABINET_FULL_PROGRESS 65536

typedef uint32_t cabinet_code;
#define CABINET_OK 0       /* carried out */
#define CABINET_REFUSED 1  /* refused, and nothing changed */
#define CABINET_PANICKED 2 /* the game has a bug, and the round may only be destroyed */

/* Owned by the plugin, and opaque to the host. */
typedef void *cabinet_round;

/* Items that the caller lends for one call. The pointer is never null. */
typedef struct { const uint8_t *items; size_t len; } cabinet_bytes;
typedef struct { const uint16_t *items; size_t len; } cabinet_seats;
/* By seat. Bit i stands for buttons[i]. */
typedef struct { const uint32_t *items; size_t len; } cabinet_buttons;

/* The host's buffer for a call's output. `write` appends a copy of the bytes. */
typedef struct {
    void *context;
    void (*write)(void *context, cabinet_bytes bytes);
} cabinet_sink;

/* Premultiplied RGBA8, row after row with no padding. Each side is from 1 to 4096. */
typedef struct {
    uint8_t *pixels;
    uint32_t width;
    uint32_t height;
} cabinet_frame;

/* The caller's own memory, to be written. */
typedef struct { uint8_t *items; size_t len; } cabinet_flags;

/* What a seat sees of a mod's mark: its centre, its extent, and its owner's seat or 0. */
typedef struct { float x, y, width, height; uint16_t owner; } cabinet_mark;
typedef struct { const cabinet_mark *items; size_t len; } cabinet_marks;

/* Zeros, as many as the Layout has: planes[plane][row][column], rays[thing][ray], and the vector.
 * Every float is to be from -1 to 1. */
typedef struct {
    struct { uint8_t *items; size_t len; } planes;
    struct { float *items; size_t len; } rays, vector;
} cabinet_observation;

/* No function up to draw_badge may be null. Any after it may be. */
typedef struct {
    uint32_t version; /* CABINET_ABI_VERSION */
    uint32_t size;    /* sizeof(cabinet_table) */
    /* Writes the Description. */
    cabinet_code (*describe)(cabinet_sink out);
    /* Checks some Rules, and writes all of them with the defaults filled in. */
    cabinet_code (*rules)(cabinet_bytes rules, cabinet_sink out);
    /* Makes a round from a Setup, and writes its warnings as [Error]. */
    cabinet_code (*create)(cabinet_bytes setup, cabinet_round *made, cabinet_sink out);
    /* Frees a round. */
    cabinet_code (*destroy)(cabinet_round round, cabinet_sink out);
    /* Writes the Stage. */
    cabinet_code (*stage)(cabinet_round round, cabinet_sink out);
    /* Seats a Player, in a seat that was left or in the next one that the round hasn't had. */
    cabinet_code (*join)(cabinet_round round, uint16_t seat, cabinet_bytes player, cabinet_sink out);
    /* Empties a seat. A seat that is empty from the start is made with a player, and left at once. */
    cabinet_code (*leave)(cabinet_round round, uint16_t seat, cabinet_sink out);
    /* Carries out a Command, and writes its Events one after another. */
    cabinet_code (*command)(cabinet_round round, cabinet_bytes command, cabinet_sink out);
    /* Advances a tick, and writes its Events one after another. */
    cabinet_code (*tick)(cabinet_round round, cabinet_buttons held, cabinet_sink out);
    /* Writes the Places, or nothing while the round goes on. */
    cabinet_code (*outcome)(cabinet_round round, cabinet_sink out);
    /* Sets `alive` to 1 if the seat is still in the round, else to 0. */
    cabinet_code (*alive)(cabinet_round round, uint16_t seat, uint8_t *alive, cabinet_sink out);
    /* Writes a seat's Status. */
    cabinet_code (*status)(cabinet_round round, uint16_t seat, cabinet_sink out);
    /* Writes a seat's View; seat 0 is a spectator. */
    cabinet_code (*view)(cabinet_round round, uint16_t seat, cabinet_sink out);
    /* Writes any one value in answer to a Query, and sets its cost in Lua instructions. */
    cabinet_code (*query)(cabinet_round round, uint16_t seat, cabinet_bytes query, uint64_t *cost,
                          cabinet_sink out);
    /* Makes an exact copy. */
    cabinet_code (*copy)(cabinet_round round, cabinet_round *made, cabinet_sink out);
    /* Makes a copy with all that the seat can't see drawn afresh from the seed. */
    cabinet_code (*imagine)(cabinet_round round, uint16_t seat, uint64_t seed, cabinet_round *made,
                            cabinet_sink out);
    /* Writes the whole state, in any form that this build's `restore` reads. */
    cabinet_code (*save)(cabinet_round round, cabinet_sink out);
    /* Makes a round from what `save` wrote. */
    cabinet_code (*restore)(cabinet_bytes state, cabinet_round *made, cabinet_sink out);
    /* Fills the frame with the stage, as seen by any of `eyes`, or by a spectator with none. */
    cabinet_code (*draw)(cabinet_round round, cabinet_seats eyes, uint32_t progress, cabinet_frame frame,
                         cabinet_sink out);
    /* Paints the icon of the badge with this UTF-8 name over the frame. */
    cabinet_code (*draw_badge)(cabinet_bytes name, cabinet_frame frame, cabinet_sink out);
    /* Sets `seen` to 1 if the point is free of the seat's fog, else to 0. Without it there is no fog. */
    cabinet_code (*sees)(cabinet_round round, uint16_t seat, float x, float y, uint8_t *seen, cabinet_sink out);
    /* Fills in what a living seat sees. It is called only if the Description has an `observation`. */
    cabinet_code (*observe)(cabinet_round round, uint16_t seat, cabinet_marks marks,
                            const cabinet_observation *into, cabinet_sink out);
    /* Sets `rank` to how safe it is for a living seat to choose these buttons at so many thinks in a
     * row. An agent's mask allows the actions that rank highest. */
    cabinet_code (*safety)(cabinet_round round, uint16_t seat, uint32_t held, uint32_t thinks, uint8_t *rank,
                           cabinet_sink out);
    /* Sets `fog` to 1 if a seat's picture may now show less than a spectator's. Without it, a game
     * has fog unless its Description says that it has no secrets. */
    cabinet_code (*has_fog)(cabinet_round round, uint8_t *fog, cabinet_sink out);
    /* As `draw`, for one layer over those before it: 0 the floor, 1 the pieces, 2 the labels. It leaves out
     * the living pieces of `skinned`. Mods draw between the layers, or without it, over the whole picture. */
    cabinet_code (*draw_layer)(cabinet_round round, cabinet_seats eyes, uint32_t progress, uint8_t layer,
                               cabinet_seats skinned, cabinet_frame frame, cabinet_sink out);
    /* Writes where `draw` shows the living pieces, as [{seat, position: {x, y}, angle}], with the angle in degrees
     * clockwise from the right. If it writes nothing, each is at its status's position. */
    cabinet_code (*figures)(cabinet_round round, cabinet_seats eyes, uint32_t progress, cabinet_sink out);
    /* As `alive`, for each seat from the first. Like the next, it only saves time in training. */
    cabinet_code (*alive_all)(cabinet_round round, cabinet_flags alive, cabinet_sink out);
    /* As `observe` with no marks, into an equal part of each array for each of `seats`. A 0 leaves its part alone. */
    cabinet_code (*observe_all)(cabinet_round round, cabinet_seats seats, const cabinet_observation *into,
                                cabinet_sink out);
} cabinet_table;

#ifdef __cplusplus
}
#endif

#endif
