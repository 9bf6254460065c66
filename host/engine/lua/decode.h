/* From MessagePack to a value on Lua's stack.
**
** Views are most of a bot's cost, and their maps have the same keys time after time. Such a table
** is copied from a pattern, so that no key is interned or hashed again. It comes out just as if its
** keys had been set in turn.
*/

/* More than a script may encode, so that its values still fit inside the host's own. */
enum { MOST_DEPTH = 64, PACKED_NIL = 0xc0, SHORT_STRING = 0xa0 };

typedef struct Reader {
  lua_State *L;
  const uint8_t *at, *end;
} Reader;

static void push_value(Reader *reader, int depth);

static RARE l_noret malformed(Reader *reader) { luaG_runerror(reader->L, "the game sent malformed data"); }

static inline size_t bytes_left(const Reader *reader) { return (size_t)(reader->end - reader->at); }

static inline const uint8_t *read_bytes(Reader *reader, size_t count) {
  if (l_unlikely(count > bytes_left(reader))) malformed(reader);
  return (reader->at += count) - count;
}

static inline uint64_t read_unsigned(Reader *reader, size_t size) {
  const uint8_t *bytes = read_bytes(reader, size);
  uint64_t number = 0;
  for (size_t i = 0; i < size; i++) number = number << 8 | bytes[i];
  return number;
}

static inline TValue *push_slot(lua_State *L) { return s2v(L->top.p++); }

static inline void push_string(Reader *reader, size_t length) {
  TString *text = luaS_newlstr(reader->L, (const char *)read_bytes(reader, length), length);
  setsvalue(reader->L, push_slot(reader->L), text);
}

static inline Table *push_table(lua_State *L) {
  Table *table = luaH_new(L);
  sethvalue(L, push_slot(L), table);
  return table;
}

/* A collection can come with any allocation, and must look again at a table that it has passed. */
static inline void touch(lua_State *L, Table *table) {
  if (l_unlikely(isblack(table))) luaC_barrierback_(L, obj2gco(table));
}

static inline void enter_table(Reader *reader, size_t entries, int depth, int slots) {
  if (l_unlikely(depth >= MOST_DEPTH || entries > bytes_left(reader))) malformed(reader);
  luaD_checkstack(reader->L, slots);
}

static void push_list(Reader *reader, size_t length, int depth) {
  lua_State *L = reader->L;
  enter_table(reader, length, depth, 2);
  Table *list = push_table(L);
  if (length == 0) return;
  list->array = luaM_newvector(L, length, TValue);
  for (size_t i = 0; i < length; i++) setempty(&list->array[i]);
  list->alimit = (unsigned int)length;
  for (size_t i = 0; i < length; i++) {
    push_value(reader, depth + 1);
    setobj2t(L, &list->array[i], s2v(--L->top.p));
    touch(L, list);
  }
}

/* Keeps the value on top of the stack for as long as the state lives. */
static void anchor_top(lua_State *L) {
  CabinetState *state = &G(L)->cabinet;
  if (state->anchors == NULL) state->anchors = luaH_new(L);
  luaH_setint(L, state->anchors, (lua_Integer)luaH_getn(state->anchors) + 1, s2v(L->top.p - 1));
  touch(L, state->anchors);
}

/* Pushes a key, and gives the shape that it leads to. `link` is to the first that it might be, or
** NULL once the map has none. */
static inline Shape *push_key(Reader *reader, uint8_t *link, int depth) {
  lua_State *L = reader->L;
  CabinetState *state = &G(L)->cabinet;
  size_t length = bytes_left(reader) > 0 ? (size_t)*reader->at - SHORT_STRING : SIZE_MAX;
  if (link == NULL || length > 31 || length + 2 > bytes_left(reader)) {
    push_value(reader, depth);
    return NULL;
  }
  const char *text = (const char *)++reader->at;
  uint8_t is_nil = reader->at[length] == PACKED_NIL;
  for (; *link != 0; link = &state->shapes[*link].next_sibling) {
    Shape *shape = &state->shapes[*link];
    size_t same = 0;
    if (shape->last_key->shrlen != length || shape->is_nil != is_nil) continue;
    while (same < length && getshrstr(shape->last_key)[same] == text[same]) same++;
    if (same < length) continue;
    reader->at += length;
    setsvalue(L, push_slot(L), shape->last_key);
    return shape;
  }
  push_string(reader, length);
  if (state->shape_count == MOST_SHAPES) return NULL;
  anchor_top(L);
  *link = ++state->shape_count;
  state->shapes[*link] = (Shape){.last_key = tsvalue(s2v(L->top.p - 1)), .is_nil = is_nil};
  return &state->shapes[*link];
}

/* Pushes a table of the keys and values that are on top of the stack, or of the values' positions. */
static Table *push_entries(lua_State *L, size_t count, int as_pattern) {
  Table *table = push_table(L);
  StkId entries = L->top.p - 1 - 2 * count;
  luaH_resize(L, table, 0, (unsigned int)count);
  for (size_t i = 0; i < 2 * count; i += 2) {
    TValue value = *s2v(entries + i + 1);
    if (as_pattern && !ttisnil(&value)) setivalue(&value, (lua_Integer)i + 1);
    luaH_set(L, table, s2v(entries + i), &value);
    touch(L, table);
  }
  invalidateTMcache(table);
  return table;
}

static inline void push_copy(lua_State *L, const Table *pattern, size_t count) {
  Table *table = push_table(L);
  size_t size = sizenode(pattern);
  Node *nodes = luaM_newvector(L, size, Node);
  StkId entries = L->top.p - 1 - 2 * count;
  for (size_t i = 0; i < size; i++) {
    nodes[i] = pattern->node[i];
    if (!isempty(gval(&nodes[i]))) setobj2t(L, gval(&nodes[i]), s2v(entries + ivalue(gval(&pattern->node[i]))));
  }
  table->node = nodes;
  table->lsizenode = pattern->lsizenode;
  table->lastfree = nodes + (pattern->lastfree - pattern->node);
  invalidateTMcache(table);
  touch(L, table);
}

static void push_large_map(Reader *reader, size_t count, int depth) {
  lua_State *L = reader->L;
  enter_table(reader, count, depth, 3);
  Table *table = push_table(L);
  luaH_resize(L, table, 0, (unsigned int)count);
  for (; count > 0; count--, L->top.p -= 2) {
    push_value(reader, depth + 1);
    push_value(reader, depth + 1);
    luaH_set(L, table, s2v(L->top.p - 2), s2v(L->top.p - 1));
    touch(L, table);
  }
  invalidateTMcache(table);
}

static void push_map(Reader *reader, size_t count, int depth) {
  lua_State *L = reader->L;
  if (count > MOST_SHAPED_KEYS) {
    push_large_map(reader, count, depth);
    return;
  }
  enter_table(reader, count, depth, 2 * (int)count + 1);
  Shape *shape = NULL;
  uint8_t *link = &G(L)->cabinet.shapes_by_size[count];
  for (size_t i = 0; i < count; i++) {
    shape = push_key(reader, link, depth + 1);
    link = shape != NULL ? &shape->first_child : NULL;
    push_value(reader, depth + 1);
  }
  if (shape != NULL && shape->pattern == NULL) {
    Table *pattern = push_entries(L, count, 1);
    anchor_top(L);
    shape->pattern = pattern;
    L->top.p--;
  }
  if (shape != NULL) push_copy(L, shape->pattern, count);
  else push_entries(L, count, 0);
  L->top.p -= 2 * count;
  setobjs2s(L, L->top.p - 1, L->top.p - 1 + 2 * count);
}

static inline void push_integer(lua_State *L, lua_Integer number) { setivalue(push_slot(L), number); }

static void push_marked(Reader *reader, uint8_t marker, int depth) {
  lua_State *L = reader->L;
  union { uint32_t bits; float value; } single;
  union { uint64_t bits; double value; } wide;
  switch (marker) {
    case PACKED_NIL: setnilvalue(push_slot(L)); break;
    case 0xc2: setbfvalue(push_slot(L)); break;
    case 0xc3: setbtvalue(push_slot(L)); break;
    case 0xc4: case 0xd9: push_string(reader, read_unsigned(reader, 1)); break;
    case 0xc5: case 0xda: push_string(reader, read_unsigned(reader, 2)); break;
    case 0xc6: case 0xdb: push_string(reader, read_unsigned(reader, 4)); break;
    case 0xca: single.bits = (uint32_t)read_unsigned(reader, 4); setfltvalue(push_slot(L), single.value); break;
    case 0xcb: wide.bits = read_unsigned(reader, 8); setfltvalue(push_slot(L), wide.value); break;
    case 0xcc: push_integer(L, (uint8_t)read_unsigned(reader, 1)); break;
    case 0xcd: push_integer(L, (uint16_t)read_unsigned(reader, 2)); break;
    case 0xce: push_integer(L, (uint32_t)read_unsigned(reader, 4)); break;
    case 0xd0: push_integer(L, (int8_t)read_unsigned(reader, 1)); break;
    case 0xd1: push_integer(L, (int16_t)read_unsigned(reader, 2)); break;
    case 0xd2: push_integer(L, (int32_t)read_unsigned(reader, 4)); break;
    case 0xcf: case 0xd3: push_integer(L, (int64_t)read_unsigned(reader, 8)); break;
    case 0xdc: push_list(reader, read_unsigned(reader, 2), depth); break;
    case 0xdd: push_list(reader, read_unsigned(reader, 4), depth); break;
    case 0xde: push_map(reader, read_unsigned(reader, 2), depth); break;
    case 0xdf: push_map(reader, read_unsigned(reader, 4), depth); break;
    default: malformed(reader);
  }
}

static inline void push_value(Reader *reader, int depth) {
  uint8_t marker = *read_bytes(reader, 1);
  if (marker < 0x80 || marker >= 0xe0) push_integer(reader->L, (int8_t)marker);
  else if (marker < 0x90) push_map(reader, marker & 0x0f, depth);
  else if (marker < SHORT_STRING) push_list(reader, marker & 0x0f, depth);
  else if (marker < PACKED_NIL) push_string(reader, marker & 0x1f);
  else push_marked(reader, marker, depth);
}

/* Pushes one value, or raises an error. */
void cabinet_decode(lua_State *L, const uint8_t *bytes, size_t length) {
  Reader reader = {L, bytes, bytes + length};
  /* Collecting first finds the last think's view dead, and this one not yet made. */
  luaC_checkGC(L);
  push_value(&reader, 0);
}
