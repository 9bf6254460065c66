/* A whole game with no SDK: each tick of `run` is a step, and the first to `length` wins.
 *
 * It stands for every plugin that is already compiled, so never change it to suit the host. */

#include <stdlib.h>

#include "msgpack.h"

enum { MOST_SEATS = 4, LONGEST = 100, USUAL_LENGTH = 20, RUN = 1, LEAP = 2, LEAP_STEPS = 3 };

typedef struct {
    uint32_t length, seats, steps[MOST_SEATS], empty[MOST_SEATS];
} race;

static cabinet_code refuse(cabinet_sink out, const char *message) {
    put_map(out, 1);
    put_str_entry(out, "message", message);
    return CABINET_REFUSED;
}

static void put_field(cabinet_sink out, const char *name, uint32_t most, uint32_t usual) {
    put_map(out, 5);
    put_str_entry(out, "name", name);
    put_str_entry(out, "kind", "integer");
    put_uint_entry(out, "min", 1);
    put_uint_entry(out, "max", most);
    put_uint_entry(out, "default", usual);
}

/* A list of one message, whose one field is a seat. */
static void put_messages(cabinet_sink out, const char *key, const char *name) {
    put_str(out, key), put_array(out, 1), put_map(out, 2);
    put_str_entry(out, "name", name);
    put_str(out, "fields"), put_array(out, 1), put_field(out, "runner", MOST_SEATS, 1);
}

static cabinet_code describe(cabinet_sink out) {
    put_map(out, 14);
    put_str_entry(out, "name", "race");
    put_str_entry(out, "title", "Race");
    put_uint_entry(out, "revision", 1);
    put_uint_entry(out, "min_seats", 2);
    put_uint_entry(out, "max_seats", MOST_SEATS);
    put_str(out, "buttons"), put_array(out, 2), put_str(out, "run"), put_str(out, "leap");
    put_uint_entry(out, "one_shot", LEAP);
    put_uint_entry(out, "think_every", 4);
    put_str(out, "table"), put_array(out, 1), put_map(out, 1), put_str_entry(out, "bot", "runner");
    put_str(out, "files"), put_map(out, 1);
    put_str_entry(out, "scripts/race/bots/runner.lua", "function think() return 'run' end");
    put_str(out, "rules"), put_array(out, 1), put_field(out, "length", LONGEST, USUAL_LENGTH);
    put_messages(out, "events", "arrive");
    put_messages(out, "queries", "steps_left");
    put_messages(out, "commands", "push");
    return CABINET_OK;
}

/* The length that some rules ask for, or 0 if they are wrong. */
static uint32_t length_in(const uint8_t *rules) {
    head length = peek(get(rules, "length"));
    if (peek(rules).number == 0) return USUAL_LENGTH;
    int is_right = peek(rules).number == 1 && length.kind == UINT && length.number <= LONGEST;
    return is_right ? (uint32_t)length.number : 0;
}

static cabinet_code rules(cabinet_bytes given, cabinet_sink out) {
    if (!length_in(given.items)) return refuse(out, "the one rule is length, from 1 to 100");
    put_map(out, 1), put_uint_entry(out, "length", length_in(given.items));
    return CABINET_OK;
}

static cabinet_code copy(cabinet_round round, cabinet_round *made, cabinet_sink out) {
    if (!(*made = malloc(sizeof(race)))) return refuse(out, "out of memory");
    memcpy(*made, round, sizeof(race));
    return CABINET_OK;
}

static cabinet_code create(cabinet_bytes setup, cabinet_round *made, cabinet_sink out) {
    race fresh = {.length = length_in(get(setup.items, "rules")),
                  .seats = (uint32_t)peek(get(setup.items, "players")).number};
    if (!fresh.length) return refuse(out, "the one rule is length, from 1 to 100");
    cabinet_code code = copy(&fresh, made, out);
    if (code == CABINET_OK) put_array(out, 0);
    return code;
}

static cabinet_code destroy(cabinet_round round, cabinet_sink out) {
    free(round);
    return CABINET_OK;
}

static cabinet_code stage(cabinet_round round, cabinet_sink out) {
    race *it = round;
    put_map(out, 3);
    put_str(out, "area"), put_map(out, 4), put_uint_entry(out, "x", 0), put_uint_entry(out, "y", 0);
    put_uint_entry(out, "width", it->length), put_uint_entry(out, "height", it->seats);
    put_uint_entry(out, "unit", 10);
    put_str(out, "tick"), put_map(out, 2), put_uint_entry(out, "secs", 0), put_uint_entry(out, "nanos", 50000000);
    return CABINET_OK;
}

static cabinet_code join(cabinet_round round, uint16_t seat, cabinet_bytes player, cabinet_sink out) {
    return refuse(out, "a race takes no latecomers");
}

static cabinet_code leave(cabinet_round round, uint16_t seat, cabinet_sink out) {
    ((race *)round)->empty[seat - 1] = 1;
    return CABINET_OK;
}

static void advance(race *it, uint32_t index, uint32_t steps, cabinet_sink out) {
    if (it->steps[index] >= it->length || (it->steps[index] += steps) < it->length) return;
    put_map(out, 1), put_str(out, "arrive"), put_map(out, 1), put_uint_entry(out, "runner", index + 1);
}

/* The runner that a message of this name is about, from 1, or 0 if there is none. */
static uint32_t runner_in(const race *it, cabinet_bytes message, const char *name) {
    head runner = peek(get(get(message.items, name), "runner"));
    return runner.kind == UINT && runner.number <= it->seats ? (uint32_t)runner.number : 0;
}

static cabinet_code command(cabinet_round round, cabinet_bytes given, cabinet_sink out) {
    uint32_t runner = runner_in(round, given, "push");
    if (!runner) return refuse(out, "write push{runner = SEAT}");
    advance(round, runner - 1, 1, out);
    return CABINET_OK;
}

static cabinet_code tick(cabinet_round round, cabinet_buttons held, cabinet_sink out) {
    for (uint32_t index = 0; index < held.len; index++)
        advance(round, index, (held.items[index] & RUN) + (held.items[index] & LEAP ? LEAP_STEPS : 0), out);
    return CABINET_OK;
}

static cabinet_code outcome(cabinet_round round, cabinet_sink out) {
    race *it = round;
    uint32_t arrived = 0;
    for (uint32_t index = 0; index < it->seats; index++) arrived += it->steps[index] >= it->length;
    if (arrived) put_array(out, it->seats);
    for (uint32_t index = 0; arrived && index < it->seats; index++) {
        if (it->empty[index]) put_byte(out, 0xc0);
        else put_uint(out, it->steps[index] >= it->length ? 1 : 2);
    }
    return CABINET_OK;
}

static cabinet_code alive(cabinet_round round, uint16_t seat, uint8_t *is_alive, cabinet_sink out) {
    *is_alive = !((race *)round)->empty[seat - 1];
    return CABINET_OK;
}

static cabinet_code status(cabinet_round round, uint16_t seat, cabinet_sink out) {
    race *it = round;
    put_map(out, 4);
    put_str(out, "alive"), put_bool(out, !it->empty[seat - 1]);
    put_str(out, "color"), put_map(out, 4), put_uint_entry(out, "r", 255), put_uint_entry(out, "g", 60 * seat);
    put_uint_entry(out, "b", 0), put_uint_entry(out, "a", 255);
    put_str(out, "position"), put_map(out, 2);
    put_uint_entry(out, "x", it->steps[seat - 1]), put_uint_entry(out, "y", seat - 1u);
    put_str(out, "badges"), put_array(out, 1), put_map(out, 2);
    put_str_entry(out, "name", "steps"), put_uint_entry(out, "count", it->steps[seat - 1]);
    return CABINET_OK;
}

static cabinet_code view(cabinet_round round, uint16_t seat, cabinet_sink out) {
    race *it = round;
    put_map(out, 1), put_str(out, "steps"), put_array(out, it->seats);
    for (uint32_t index = 0; index < it->seats; index++) put_uint(out, it->steps[index]);
    return CABINET_OK;
}

static cabinet_code query(cabinet_round round, uint16_t seat, cabinet_bytes asked, uint64_t *cost, cabinet_sink out) {
    race *it = round;
    uint32_t runner = runner_in(it, asked, "steps_left");
    if (!runner) return refuse(out, "write steps_left{runner = SEAT}");
    *cost = 1;
    put_uint(out, it->steps[runner - 1] < it->length ? it->length - it->steps[runner - 1] : 0);
    return CABINET_OK;
}

static cabinet_code imagine(cabinet_round round, uint16_t seat, uint64_t seed, cabinet_round *made, cabinet_sink out) {
    return copy(round, made, out);
}

static cabinet_code save(cabinet_round round, cabinet_sink out) {
    put(out, round, sizeof(race));
    return CABINET_OK;
}

static cabinet_code restore(cabinet_bytes state, cabinet_round *made, cabinet_sink out) {
    return copy((cabinet_round)state.items, made, out);
}

static cabinet_code draw(cabinet_round round, cabinet_seats eyes, uint32_t progress, cabinet_frame frame, cabinet_sink out) {
    race *it = round;
    for (uint32_t at = 0; at < frame.width * frame.height; at++) {
        uint32_t step = at % frame.width * it->length / frame.width, lane = at / frame.width * it->seats / frame.height;
        memcpy(frame.pixels + 4 * at, (uint8_t[]){step < it->steps[lane] ? 255 : 0, 0, 0, 255}, 4);
    }
    return CABINET_OK;
}

static cabinet_code draw_badge(cabinet_bytes name, cabinet_frame frame, cabinet_sink out) {
    memset(frame.pixels, 255, 4 * (size_t)frame.width * frame.height);
    return CABINET_OK;
}

CABINET_EXPORT const cabinet_table *cabinet_plugin_race(void) {
    static const cabinet_table table = {
        .version = CABINET_ABI_VERSION, .size = sizeof table,
        .describe = describe, .rules = rules, .create = create, .destroy = destroy, .stage = stage,
        .join = join, .leave = leave, .command = command, .tick = tick, .outcome = outcome, .alive = alive,
        .status = status, .view = view, .query = query, .copy = copy, .imagine = imagine, .save = save,
        .restore = restore, .draw = draw, .draw_badge = draw_badge,
    };
    return &table;
}
