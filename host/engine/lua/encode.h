/* From a value on Lua's stack to MessagePack. It allocates nothing, and raises no error. */

/* As `Fit` in wire.rs. */
typedef enum { FITS, TOO_LARGE, TOO_DEEP, NOT_FINITE, NOT_DATA } Fit;

/* As `Manner` there. */
typedef enum { EXACT, FINITE, FOR_GAME, DATA_ALONE } Manner;

enum { MOST_ENCODED_DEPTH = 32 };

typedef struct Writer {
  /* Nine more bytes may be written past `end`, so that a number needs no check. */
  uint8_t *at, *end;
  Manner manner;
} Writer;

/* A table that is being written, inside those further out. */
typedef struct Nest {
  const Table *table;
  const struct Nest *outer;
  int depth;
} Nest;

static Fit write_table(Writer *writer, Table *table, const Nest *outer);

static int is_data(const TValue *value, const Nest *nest) {
  if (ttistable(value) && nest->depth == MOST_ENCODED_DEPTH) return 0;
  for (; ttistable(value) && nest != NULL; nest = nest->outer) {
    if (nest->table == hvalue(value)) return 0;
  }
  return ttype(value) <= LUA_TTABLE;
}

static HOT int is_written(Writer *writer, const TValue *value, int key_type, const Nest *nest) {
  return !isempty(value) && (l_likely(writer->manner != DATA_ALONE) || (novariant(key_type) < LUA_TTABLE && is_data(value, nest)));
}

static HOT void write_marked(Writer *writer, int marker, uint64_t number, int bytes) {
  uint8_t *at = writer->at;
  *at++ = (uint8_t)marker;
  while (bytes-- > 0) *at++ = (uint8_t)(number >> 8 * bytes);
  writer->at = at;
}

/* The forms with two bytes and with four have markers in a row. */
static HOT void write_length(Writer *writer, size_t length, int tiny_marker, size_t tiny_limit, int wide_marker) {
  if (length < tiny_limit) write_marked(writer, tiny_marker | (int)length, 0, 0);
  else if (length <= UINT16_MAX) write_marked(writer, wide_marker, length, 2);
  else write_marked(writer, wide_marker + 1, length, 4);
}

static HOT void write_whole_number(Writer *writer, lua_Integer number) {
  if (number >= -32 && number < 128) {
    write_marked(writer, (int)number, 0, 0);
  } else {
    uint64_t size = number < 0 ? ~(uint64_t)number << 1 : (uint64_t)number;
    int form = (size > UINT8_MAX) + (size > UINT16_MAX) + (size > UINT32_MAX);
    write_marked(writer, (number < 0 ? 0xd0 : 0xcc) + form, (uint64_t)number, 1 << form);
  }
}

static HOT Fit write_value(Writer *writer, const TValue *value, const Nest *nest) {
  if (ttisinteger(value)) {
    write_whole_number(writer, ivalue(value));
  } else if (ttisstring(value)) {
    size_t length = tsslen(tsvalue(value));
    if (length >= 32 && length <= UINT8_MAX) write_marked(writer, 0xd9, length, 1);
    else write_length(writer, length, 0xa0, 32, 0xda);
    if ((ptrdiff_t)length > writer->end - writer->at) return TOO_LARGE;
    writer->at = (uint8_t *)memcpy(writer->at, getstr(tsvalue(value)), length) + length;
  } else if (ttisfloat(value)) {
    union { double value; uint64_t bits; } number = {fltvalue(value)};
    if ((writer->manner == FINITE || writer->manner == FOR_GAME) && !isfinite(number.value)) return NOT_FINITE;
    if (writer->manner == FOR_GAME && number.value >= INT32_MIN && number.value <= INT32_MAX && (int32_t)number.value == number.value) {
      write_whole_number(writer, (int32_t)number.value);
    } else {
      write_marked(writer, 0xcb, number.bits, 8);
    }
  } else if (ttistable(value)) {
    return write_table(writer, hvalue(value), nest);
  } else if (ttisnil(value) || ttisboolean(value)) {
    write_marked(writer, ttisnil(value) ? 0xc0 : ttisfalse(value) ? 0xc2 : 0xc3, 0, 0);
  } else {
    return NOT_DATA;
  }
  return writer->at > writer->end ? TOO_LARGE : FITS;
}

/* A table whose keys are exactly 1 to n is a list. Any other is a map, in the order of `next`. */
static Fit write_table(Writer *writer, Table *table, const Nest *outer) {
  const Nest own = {table, outer, outer != NULL ? outer->depth + 1 : 1}, *nest = &own;
  if (own.depth > MOST_ENCODED_DEPTH) return TOO_DEEP;
  size_t slots = luaH_realasize(table), nodes = allocsizenode(table), count = 0;
  lua_Unsigned highest = 0;
  TValue key;
  Fit fit = FITS;
  charge_scan(slots + nodes);
  /* Many references to one large, empty table are much work for few bytes. */
  if (gauge.fuel + gauge.reserve < 0) return TOO_LARGE;
  for (size_t i = 0; i < slots; i++) {
    if (is_written(writer, &table->array[i], LUA_VNUMINT, nest)) count++, highest = i + 1;
  }
  for (const Node *node = table->node; node < table->node + nodes; node++) {
    if (!is_written(writer, gval(node), keytt(node), nest)) continue;
    lua_Unsigned index = keyisinteger(node) && keyival(node) > 0 ? (lua_Unsigned)keyival(node) : ~(lua_Unsigned)0;
    count++, highest = index > highest ? index : highest;
  }
  int is_list = highest == count;
  write_length(writer, count, is_list ? 0x90 : 0x80, 16, is_list ? 0xdc : 0xde);
  if (writer->at > writer->end) return TOO_LARGE;
  if (is_list) {
    for (size_t i = 1; i <= count && fit == FITS; i++) fit = write_value(writer, luaH_getint(table, (lua_Integer)i), nest);
    return fit;
  }
  for (size_t i = 0; i < slots + nodes && fit == FITS; i++) {
    const TValue *value = i < slots ? &table->array[i] : gval(gnode(table, i - slots));
    if (!is_written(writer, value, i < slots ? LUA_VNUMINT : keytt(gnode(table, i - slots)), nest)) continue;
    if (i < slots) {
      setivalue(&key, (lua_Integer)i + 1);
    } else {
      key.value_ = keyval(gnode(table, i - slots));
      key.tt_ = keytt(gnode(table, i - slots));
    }
    fit = write_value(writer, &key, nest);
    if (fit == FITS) fit = write_value(writer, value, nest);
  }
  return fit;
}

/* Writes the value at the bottom of the stack, or nil if there is none. */
Fit cabinet_encode(lua_State *L, Writer *writer) { return write_value(writer, index2value(L, 1), NULL); }
