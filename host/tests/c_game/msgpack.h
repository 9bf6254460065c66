/* As little MessagePack as a small game needs: it writes only short strings and containers. */

#include <string.h>

#include "cabinet.h"

static void put(cabinet_sink out, const void *bytes, size_t len) {
    out.write(out.context, (cabinet_bytes){bytes, len});
}

static void put_byte(cabinet_sink out, unsigned byte) { put(out, &(uint8_t){(uint8_t)byte}, 1); }
static void put_map(cabinet_sink out, unsigned entries) { put_byte(out, 0x80 | entries); }
static void put_array(cabinet_sink out, unsigned items) { put_byte(out, 0x90 | items); }
static void put_bool(cabinet_sink out, int truth) { put_byte(out, truth ? 0xc3 : 0xc2); }

static void put_uint(cabinet_sink out, uint32_t number) {
    put_byte(out, 0xce);
    for (int shift = 24; shift >= 0; shift -= 8) put_byte(out, number >> shift);
}

static void put_str(cabinet_sink out, const char *text) {
    put_byte(out, 0xd9);
    put_byte(out, (unsigned)strlen(text));
    put(out, text, strlen(text));
}

static void put_uint_entry(cabinet_sink out, const char *key, uint32_t number) {
    put_str(out, key);
    put_uint(out, number);
}

static void put_str_entry(cabinet_sink out, const char *key, const char *text) {
    put_str(out, key);
    put_str(out, text);
}

/* A value's kind, and its number, its length or its count of items. */
typedef struct {
    enum { UINT, STR, ARRAY, MAP, OTHER } kind;
    uint64_t number;
} head;

static uint64_t take(const uint8_t **at, unsigned bytes) {
    uint64_t number = 0;
    while (bytes--) number = number << 8 | *(*at)++;
    return number;
}

static head read_head(const uint8_t **at) {
    unsigned marker = *(*at)++;
    if (marker < 0x80) return (head){UINT, marker};
    if (marker < 0x90) return (head){MAP, marker & 15};
    if (marker < 0xa0) return (head){ARRAY, marker & 15};
    if (marker < 0xc0) return (head){STR, marker & 31};
    if (marker == 0xca || marker == 0xcb) return (head){OTHER, take(at, 4u << (marker - 0xca))};
    if (marker >= 0xcc && marker <= 0xcf) return (head){UINT, take(at, 1u << (marker - 0xcc))};
    if (marker >= 0xd0 && marker <= 0xd3) return (head){OTHER, take(at, 1u << (marker - 0xd0))};
    if (marker >= 0xd9 && marker <= 0xdb) return (head){STR, take(at, 1u << (marker - 0xd9))};
    if (marker == 0xdc || marker == 0xdd) return (head){ARRAY, take(at, 2u << (marker - 0xdc))};
    if (marker == 0xde || marker == 0xdf) return (head){MAP, take(at, 2u << (marker - 0xde))};
    return (head){OTHER, 0};
}

static head peek(const uint8_t *at) { return at ? read_head(&at) : (head){OTHER, 0}; }

static void skip(const uint8_t **at) {
    head value = read_head(at);
    if (value.kind == STR) *at += value.number;
    uint64_t items = value.kind == MAP ? 2 * value.number : value.kind == ARRAY ? value.number : 0;
    while (items--) skip(at);
}

/* The value under a key, or null if there is no map or no such key. */
static const uint8_t *get(const uint8_t *at, const char *key) {
    if (peek(at).kind != MAP) return NULL;
    for (uint64_t entries = read_head(&at).number; entries--; skip(&at)) {
        size_t len = (size_t)read_head(&at).number;
        at += len;
        if (len == strlen(key) && memcmp(at - len, key, len) == 0) return at;
    }
    return NULL;
}
