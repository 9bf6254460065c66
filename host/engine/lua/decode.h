/* From MessagePack to a value on Lua's stack.
**
** Views are most of a simple bot's cost, and their maps have the same keys time after time. So the
** layout of the last table in each place is kept. While the keys are those, none is interned or
** hashed: the nodes are copied, and each value is written where it belongs. The table comes out just
** as if its keys had been set in turn.
**
** Nothing is collected meanwhile, so no object needs an anchor or a barrier.
*/

enum {
  /* More than a script may encode, so that its values still fit inside the host's own. */
  MOST_DEPTH = 64,
  MOST_LAID_OUT_KEYS = 32,
  MOST_ANCHORED_KEYS = 512,
  /* The marker of a string of up to 15 bytes, which is then two words at most. */
  TINY_STRING = 0xa0,
  LARGEST_SMALL_STATE = 256 << 10,
};

#define HIGH_BITS 0x8080808080808080u

/* The input is followed by 32 bytes that are no marker, so only a long read needs a check. */
typedef const uint8_t *Cursor;

typedef struct Reader {
  lua_State *L;
  global_State *g;
  Cursor end;
  int depth;
} Reader;

typedef struct Key {
  uint64_t packed[2], mask[2];
  /* With the next byte's highest bit too, which is clear in a small integer. 0 if that is not in the first word. */
  uint64_t integer_mask;
  uint32_t hash;
  uint16_t length, node_offset;
} Key;

typedef struct Layout {
  /* How many maps are being read by it. It is replaced only at none. */
  int users;
  unsigned int place, key_count, last_free;
  lu_byte log_size;
  Node *nodes;
  Key keys[];
} Layout;

static Cursor read_rare_value(Reader *reader, Cursor at, TValue *out, unsigned int place);
static Cursor read_map(Reader *reader, Cursor at, TValue *out, unsigned int place, size_t count);

static RARE l_noret malformed(Reader *reader) {
  set_decoding(reader->g, 0);
  luaG_runerror(reader->L, "the game sent malformed data");
}

static HOT uint64_t load_word(const uint8_t *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof(word));
  return word;
}

/* One word of a mask for the first bytes of two words. */
static HOT uint64_t mask_word(size_t length, int word) {
  static const uint8_t MASKS[32] = {255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
  return load_word(MASKS + 16 - length + 8 * word);
}

static HOT uint32_t big_endian_32(Cursor at) {
  return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static HOT uint64_t big_endian_64(Cursor at) { return (uint64_t)big_endian_32(at) << 32 | big_endian_32(at + 4); }

static HOT unsigned int big_endian_16(Cursor at) { return (unsigned int)at[0] << 8 | at[1]; }

static HOT void check_length(Reader *reader, Cursor at, size_t length) {
  if (l_unlikely(at > reader->end || length > (size_t)(reader->end - at))) malformed(reader);
}

static HOT void *allocate(Reader *reader, size_t bytes) {
  void *block = take_block(bytes);
  if (l_unlikely(block == NULL)) luaM_error(reader->L);
  reader->g->GCdebt += bytes;
  return block;
}

/* As `luaH_new`. */
static HOT Table *new_table(Reader *reader, TValue *out) {
  global_State *g = reader->g;
  Table *table = allocate(reader, sizeof(Table));
  *table = (Table){.next = g->allgc, .tt = LUA_VTABLE, .marked = luaC_white(g), .node = (Node *)dummynode};
  g->allgc = obj2gco(table);
  sethvalue(reader->L, out, table);
  return table;
}

static Cursor read_text(Reader *reader, Cursor at, TValue *out, size_t length) {
  check_length(reader, at, length);
  setsvalue(reader->L, out, luaS_newlstr(reader->L, (const char *)at, length));
  return at + length;
}

static HOT Cursor read_tiny_string(Reader *reader, Cursor at, TValue *out) {
  size_t length = 1 + (size_t)(*at - TINY_STRING);
  uint64_t first = load_word(at) & mask_word(length, 0), second = load_word(at + 8) & mask_word(length, 1);
  CachedString *cached = &reader->g->cabinet.strings[(first + second) * 0x9e3779b97f4a7c15u >> 59];
  if (l_unlikely(cached->packed[0] != first || cached->packed[1] != second)) {
    read_text(reader, at + 1, out, length - 1);
    *cached = (CachedString){{first, second}, tsvalue(out)};
  }
  val_(out).gc = obj2gco(cached->string);
  settt_(out, ctb(LUA_VSHRSTR));
  return at + length;
}

/* `place` stands for the key that the value is under. */
static HOT Cursor read_value(Reader *reader, Cursor at, TValue *out, unsigned int place) {
  unsigned int marker = *at;
  if (marker < 0x80) {
    setivalue(out, marker);
    return at + 1;
  } else if (marker == 0xcb) {
    union { uint64_t bits; double value; } number = {big_endian_64(at + 1)};
    setfltvalue(out, number.value);
    return at + 9;
  } else if (marker - TINY_STRING < 16) {
    return read_tiny_string(reader, at, out);
  } else if (marker - 0xc2 < 2) {
    settt_(out, marker == 0xc2 ? LUA_VFALSE : LUA_VTRUE);
    return at + 1;
  }
  return marker < 0x90 ? read_map(reader, at + 1, out, place, marker & 15) : read_rare_value(reader, at, out, place);
}

static Cursor read_list(Reader *reader, Cursor at, TValue *out, unsigned int place, size_t length) {
  Table *list = new_table(reader, out);
  if (length == 0) return at;
  check_length(reader, at, length);
  if (l_unlikely(++reader->depth > MOST_DEPTH)) malformed(reader);
  list->array = allocate(reader, length * sizeof(TValue));
  list->alimit = (unsigned int)length;
  for (TValue *item = list->array, *end = item + length; item < end; item++) at = read_value(reader, at, item, place);
  reader->depth--;
  return at;
}

static HOT Node *node_of(Node *nodes, const Key *key) { return (Node *)((char *)nodes + key->node_offset); }

static size_t layout_bytes(size_t key_count, int log_size) {
  return sizeof(Layout) + key_count * sizeof(Key) + (sizeof(Node) << log_size);
}

static void release_layout(Layout *layout) {
  if (layout != NULL) cabinet_free(layout, layout_bytes(layout->key_count, layout->log_size));
}

static void release_caches(global_State *g) {
  for (int slot = 0; slot < LAYOUT_SLOTS + MOST_PROBES; slot++) release_layout(g->cabinet.layouts[slot]);
}

/* That of the maps of this size in this place, or else an empty one, or else any. */
static HOT Layout **find_slot(Reader *reader, unsigned int place, size_t count) {
  Layout **slot = &reader->g->cabinet.layouts[(place + 5 * count) % LAYOUT_SLOTS];
  for (int probe = 0; probe < MOST_PROBES && *slot != NULL; probe++, slot++) {
    if ((*slot)->place == place && (*slot)->key_count == count) break;
  }
  return slot;
}

static void keep_layout(Reader *reader, Layout **slot, unsigned int place, Table *table, const TValue *keys, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!isempty(find_anchor(reader->L, &keys[i]))) continue;
    if (reader->g->cabinet.anchored_keys == MOST_ANCHORED_KEYS) return;
    reader->g->cabinet.anchored_keys++;
    anchor(reader->L, &keys[i], 0);
  }
  Layout *layout = cabinet_allocate(layout_bytes(count, table->lsizenode));
  if (layout == NULL) return;
  *layout = (Layout){0, place, (unsigned int)count, (unsigned int)(table->lastfree - table->node), table->lsizenode, (Node *)&layout->keys[count]};
  memcpy(layout->nodes, table->node, sizeof(Node) << table->lsizenode);
  for (size_t i = 0; i < count; i++) {
    TString *name = tsvalue(&keys[i]);
    size_t length = 1 + (size_t)name->shrlen;
    uint8_t packed[16] = {(uint8_t)(TINY_STRING + name->shrlen)};
    memcpy(packed + 1, getshrstr(name), name->shrlen);
    layout->keys[i] = (Key){
        {load_word(packed), load_word(packed + 8)},
        {mask_word(length, 0), mask_word(length, 1)},
        length < 8 ? mask_word(length, 0) | (mask_word(length + 1, 0) & ~mask_word(length, 0) & HIGH_BITS) : 0,
        name->hash,
        (uint16_t)length,
        (uint16_t)((const char *)luaH_getshortstr(table, name) - (const char *)table->node),
    };
  }
  release_layout(*slot);
  *slot = layout;
}

/* Sets each key in turn. The first `done` entries have been read already, by the slot's layout. */
static Cursor read_unknown_map(Reader *reader, Cursor at, TValue *out, Layout **slot, unsigned int place, size_t count, size_t done) {
  Node *begun = done > 0 ? hvalue(out)->node : NULL;
  TValue keys[MOST_LAID_OUT_KEYS], key, value;
  int is_regular = count <= MOST_LAID_OUT_KEYS;
  check_length(reader, at, count - done);
  Table *table = new_table(reader, out);
  luaH_resize(reader->L, table, 0, (unsigned int)count);
  for (size_t i = 0; i < count; i++) {
    if (i < done) {
      getnodekey(reader->L, &key, node_of(begun, &(*slot)->keys[i]));
      value = *gval(node_of(begun, &(*slot)->keys[i]));
    } else {
      at = read_value(reader, at, &key, 0);
      at = read_value(reader, at, &value, ttisshrstring(&key) ? tsvalue(&key)->hash : 0);
    }
    if (ttisnil(&key) || (ttisfloat(&key) && luai_numisnan(fltvalue(&key)))) malformed(reader);
    luaH_set(reader->L, table, &key, &value);
    is_regular = is_regular && ttisshrstring(&key) && tsvalue(&key)->shrlen < 16 && !ttisnil(&value);
    if (is_regular) keys[i] = key;
  }
  if (is_regular && (*slot == NULL || (*slot)->users == 0)) keep_layout(reader, slot, place, table, keys, count);
  return at;
}

/* A key whose value is nil has no node. */
static HOT int is_next(const Key *key, Cursor at) {
  return (load_word(at) & key->mask[0]) == key->packed[0] &&
         (key->length <= 8 || (load_word(at + 8) & key->mask[1]) == key->packed[1]) && at[key->length] != 0xc0;
}

static Cursor read_map(Reader *reader, Cursor at, TValue *out, unsigned int place, size_t count) {
  if (count == 0) {
    new_table(reader, out);
    return at;
  }
  if (l_unlikely(++reader->depth > MOST_DEPTH)) malformed(reader);
  Layout **slot = find_slot(reader, place, count), *layout = *slot;
  size_t done = 0;
  if (l_likely(layout != NULL && layout->key_count == count)) {
    Table *table = new_table(reader, out);
    size_t bytes = sizeof(Node) << layout->log_size;
    Node *nodes = memcpy(allocate(reader, bytes), layout->nodes, bytes);
    table->node = nodes;
    table->lsizenode = layout->log_size;
    table->lastfree = nodes + layout->last_free;
    const Key *key = layout->keys, *end = key + count;
    layout->users++;
    do {
      TValue *value = gval(node_of(nodes, key));
      if ((load_word(at) & key->integer_mask) == key->packed[0]) {
        at += key->length;
        setivalue(value, *at++);
      } else if (l_likely(is_next(key, at))) {
        at = read_value(reader, at + key->length, value, key->hash);
      } else {
        break;
      }
    } while (++key < end);
    layout->users--;
    done = key == end ? count : (size_t)(key - layout->keys);
  }
  if (l_unlikely(done < count)) at = read_unknown_map(reader, at, out, slot, place, count, done);
  reader->depth--;
  return at;
}

static Cursor read_rare_value(Reader *reader, Cursor at, TValue *out, unsigned int place) {
  unsigned int marker = *at++;
  union { uint32_t bits; float value; } single;
  if (marker < 0xa0) return read_list(reader, at, out, place, marker & 15);
  if (marker < 0xc0) return read_text(reader, at, out, marker & 31);
  switch (marker) {
    case 0xc0: setnilvalue(out); return at;
    case 0xc4: case 0xd9: return read_text(reader, at + 1, out, *at);
    case 0xc5: case 0xda: return read_text(reader, at + 2, out, big_endian_16(at));
    case 0xc6: case 0xdb: return read_text(reader, at + 4, out, big_endian_32(at));
    case 0xca: single.bits = big_endian_32(at); setfltvalue(out, single.value); return at + 4;
    case 0xcc: setivalue(out, *at); return at + 1;
    case 0xcd: setivalue(out, big_endian_16(at)); return at + 2;
    case 0xce: setivalue(out, big_endian_32(at)); return at + 4;
    case 0xd0: setivalue(out, (int8_t)*at); return at + 1;
    case 0xd1: setivalue(out, (int16_t)big_endian_16(at)); return at + 2;
    case 0xd2: setivalue(out, (int32_t)big_endian_32(at)); return at + 4;
    case 0xcf: case 0xd3: setivalue(out, (int64_t)big_endian_64(at)); return at + 8;
    case 0xdc: return read_list(reader, at + 2, out, place, big_endian_16(at));
    case 0xdd: return read_list(reader, at + 4, out, place, big_endian_32(at));
    case 0xde: return read_map(reader, at + 2, out, place, big_endian_16(at));
    case 0xdf: return read_map(reader, at + 4, out, place, big_endian_32(at));
    default:
      if (marker < 0xe0) malformed(reader);
      setivalue(out, (int8_t)marker);
      return at;
  }
}

/* Pushes one value, or raises an error. Each byte of its objects costs the price. */
static void decode(lua_State *L, Cursor start, Cursor end, int price) {
  global_State *g = G(L);
  Reader reader = {L, g, end, 0};
  TValue value;
  /* Collecting first finds the last think's view dead, and this one not yet made. */
  luaC_checkGC(L);
  int64_t fuel = gauge.fuel, debt = g->GCdebt;
  set_decoding(g, 1);
  if (read_value(&reader, start, &value, 0) > end) malformed(&reader);
  set_decoding(g, 0);
  gauge.fuel = fuel - price * (g->GCdebt - debt);
  setobj2s(L, L->top.p++, &value);
  if (l_unlikely(is_over_limit(g, 0))) {
    charge_emergency(gettotalbytes(g));
    luaC_fullgc(L, 1);
    if (is_over_limit(g, 0)) luaM_error(L);
  }
}

/* The stack has room for the value. */
void cabinet_decode(lua_State *L, const uint8_t *bytes, size_t length) { decode(L, bytes, bytes + length, 1); }

static void decode_argument(lua_State *L, void *input) {
  const Cursor *bounds = input;
  decode(L, bounds[0], bounds[1], 0);
}

/* Pushes a message handler, a global function, and its one argument, which is free. The first two are named by
** references into the registry. Gives a status as `lua_pcall` does, or -1 if the global is no function. */
int cabinet_push_call(lua_State *L, int handler, int name, const uint8_t *bytes, size_t length) {
  Table *registry = hvalue(&G(L)->l_registry);
  const TValue *function = luaH_get(hvalue(getGtable(L)), luaH_getint(registry, name));
  if (!ttisfunction(function)) return -1;
  Cursor bounds[2] = {bytes, bytes + length};
  setobj2s(L, L->top.p++, luaH_getint(registry, handler));
  setobj2s(L, L->top.p++, function);
  return luaD_pcall(L, decode_argument, bounds, savestack(L, L->top.p), 0);
}

/* Frees what a call has left while it is still in the processor's cache, where the next bot's view then goes.
** A larger state is left to Lua's own pace, since a collection may have to go through all of it. */
void cabinet_collect_young(lua_State *L) {
  global_State *g = G(L);
  if (gettotalbytes(g) > LARGEST_SMALL_STATE || g->gckind != KGC_GEN) return;
  /* This keeps the stack from shrinking, only to grow again. It also holds back mlua's finalizers. */
  g->gcemergency = 1;
  youngcollection(L, g);
  g->gcemergency = 0;
  callallpendingfinalizers(L);
  setminordebt(g);
}
