/* A game's state as bytes, and back. Equal states give equal bytes, on any computer.
**
** First come the number of objects and the state itself. An object is numbered where it is first mentioned,
** and its contents follow in that order, so sharing and circles survive and nothing recurses. What was made
** at load is given by its number. The collector is stopped, so no object needs an anchor or a barrier.
*/

enum { S_NIL, S_FALSE, S_TRUE, S_INTEGER, S_FLOAT, S_STRING, S_CONSTANT, S_SEEN, S_TABLE, S_CLOSURE, S_UPVALUE, S_SMALL };

/* Marks an object's id as its number in the snapshot. */
#define SEEN 0x80000000u

typedef struct Saver {
  lua_State *L;
  uint8_t *at, *end;
  unsigned int objects;
  /* The objects whose contents are still to come are linked through `gclist`. */
  GCObject **last;
  /* Room to sort a table's entries in. */
  Table *scratch;
} Saver;

typedef struct Entry {
  TValue key, value;
} Entry;

static void need_room(Saver *saver, size_t bytes) {
  if (l_unlikely(bytes > (size_t)(saver->end - saver->at))) luaG_runerror(saver->L, "the state is over the limit of 1 MiB");
}

static HOT void save_byte(Saver *saver, int byte) {
  need_room(saver, 1);
  *saver->at++ = (uint8_t)byte;
}

static HOT void save_count(Saver *saver, uint64_t count) {
  for (; count >= 128; count >>= 7) save_byte(saver, (int)(count | 128));
  save_byte(saver, (int)count);
}

static HOT void save_tagged(Saver *saver, int tag, uint64_t count) {
  save_byte(saver, tag);
  save_count(saver, count);
}

/* Says whether the object is new, and so has yet to be written. */
static int mention(Saver *saver, unsigned int *id) {
  if (*id >= SEEN) return save_tagged(saver, S_SEEN, *id - SEEN), 0;
  if (*id != 0 && *id <= LAST_CONSTANT) return save_tagged(saver, S_CONSTANT, *id), 0;
  *id = SEEN + saver->objects++;
  return 1;
}

static void enqueue(Saver *saver, GCObject *object) {
  *saver->last = object;
  saver->last = getgclist(object);
  *saver->last = NULL;
}

static RARE l_noret cannot_keep(Saver *saver, const char *what) {
  luaG_runerror(saver->L, "state can't hold %s, since it has to be saved and copied", what);
}

static void save_function(Saver *saver, const TValue *value) {
  if (ttisLclosure(value)) {
    if (!mention(saver, &clLvalue(value)->id)) return;
    if (getproto(value)->id == 0) cannot_keep(saver, "a function that load() has made");
    save_tagged(saver, S_CLOSURE, getproto(value)->id);
    enqueue(saver, gcvalue(value));
    return;
  }
  const TValue *anchored = find_anchor(saver->L, value);
  unsigned int id = ttisinteger(anchored) ? (unsigned int)ivalue(anchored) : key_id(value);
  if (id == 0 || id > LAST_CONSTANT) cannot_keep(saver, "a coroutine or an iterator");
  save_tagged(saver, S_CONSTANT, id);
}

static HOT void save_value(Saver *saver, const TValue *value) {
  if (ttisinteger(value)) {
    uint64_t number = (uint64_t)ivalue(value);
    if (number < 256 - S_SMALL) save_byte(saver, S_SMALL + (int)number);
    else save_tagged(saver, S_INTEGER, ivalue(value) < 0 ? ~(number << 1) : number << 1);
  } else if (ttisstring(value)) {
    size_t length = tsslen(tsvalue(value));
    save_tagged(saver, S_STRING, length);
    need_room(saver, length);
    saver->at = (uint8_t *)memcpy(saver->at, getstr(tsvalue(value)), length) + length;
  } else if (ttisfloat(value)) {
    union { double value; uint64_t bits; } number = {fltvalue(value)};
    /* Processors differ in the bits of a NaN. */
    if (luai_numisnan(number.value)) number.bits = 0x7ff8000000000000u;
    need_room(saver, 9);
    Writer writer = {saver->at};
    write_marked(&writer, S_FLOAT, number.bits, 8);
    saver->at = writer.at;
  } else if (ttistable(value)) {
    if (mention(saver, &hvalue(value)->id)) save_byte(saver, S_TABLE), enqueue(saver, gcvalue(value));
  } else if (ttisnil(value) || ttisboolean(value)) {
    save_byte(saver, ttisnil(value) ? S_NIL : ttisfalse(value) ? S_FALSE : S_TRUE);
  } else if (ttisfunction(value)) {
    save_function(saver, value);
  } else {
    cannot_keep(saver, "a coroutine");
  }
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Any fixed order will do. It makes `pairs` depend on a table's keys alone, and not on its past. */
static int compare_entries(const void *first, const void *second) {
  const TValue *a = &((const Entry *)first)->key, *b = &((const Entry *)second)->key;
  if (ttypetag(a) != ttypetag(b)) return ttypetag(a) - ttypetag(b);
  if (ttisinteger(a)) return ORDER(ivalue(a), ivalue(b));
  if (ttisfloat(a)) return ORDER(fltvalue(a), fltvalue(b));
  if (!ttisstring(a)) return ORDER(key_id(a), key_id(b));
  if (tsvalue(a)->hash != tsvalue(b)->hash) return ORDER(tsvalue(a)->hash, tsvalue(b)->hash);
  return compare_bytes(getstr(tsvalue(a)), tsslen(tsvalue(a)), getstr(tsvalue(b)), tsslen(tsvalue(b)));
}

/* The metatable, the values at 1 to n, and then the other entries. */
static void save_table(Saver *saver, Table *table) {
  size_t slots = luaH_realasize(table), length = 0, count = 0;
  while (length < slots && !isempty(&table->array[length])) length++;
  size_t most = slots - length + allocsizenode(table);
  if (2 * most > luaH_realasize(saver->scratch)) luaH_resizearray(saver->L, saver->scratch, (unsigned int)(2 * most));
  Entry *entries = (Entry *)saver->scratch->array;
  for (size_t i = length; i < slots; i++) {
    if (isempty(&table->array[i])) continue;
    setivalue(&entries[count].key, (lua_Integer)i + 1);
    entries[count++].value = table->array[i];
  }
  size_t in_array = length;
  if (length == slots) while (!isempty(luaH_getint(table, (lua_Integer)length + 1))) length++;
  for (const Node *node = table->node; node < table->node + allocsizenode(table); node++) {
    if (isempty(gval(node)) || (keyisinteger(node) && (lua_Unsigned)keyival(node) - 1 < length)) continue;
    if (keytt(node) == LUA_VLCF) cannot_keep(saver, "one of Lua's own functions as a key");
    getnodekey(saver->L, &entries[count].key, node);
    entries[count++].value = *gval(node);
  }
  need_room(saver, 2 * count);
  if (count > 1) qsort(entries, count, sizeof(Entry), compare_entries);

  TValue metatable;
  if (table->metatable == NULL) setnilvalue(&metatable);
  else sethvalue(saver->L, &metatable, table->metatable);
  save_value(saver, &metatable);
  save_count(saver, length);
  save_count(saver, count);
  for (size_t i = 0; i < length; i++) save_value(saver, i < in_array ? &table->array[i] : luaH_getint(table, (lua_Integer)i + 1));
  for (size_t i = 0; i < count; i++) {
    save_value(saver, &entries[i].key);
    save_value(saver, &entries[i].value);
  }
}

/* Gives the length. The state's objects lose their ids, and are of no further use. */
static size_t save_state(lua_State *L, const TValue *state, uint8_t *out, size_t room) {
  GCObject *first = NULL;
  Saver saver = {L, out + 4, out + room, 0, &first, luaH_new(L)};
  save_value(&saver, state);
  for (GCObject *object = first; object != NULL; object = *getgclist(object)) {
    if (object->tt == LUA_VTABLE) save_table(&saver, gco2t(object));
    for (int i = 0; object->tt == LUA_VLCL && i < gco2lcl(object)->nupvalues; i++) {
      UpVal *upvalue = gco2lcl(object)->upvals[i];
      if (mention(&saver, &upvalue->id)) save_byte(&saver, S_UPVALUE), save_value(&saver, upvalue->v.p);
    }
  }
  for (int i = 0; i < 4; i++) out[i] = (uint8_t)(saver.objects >> (24 - 8 * i));
  return (size_t)(saver.at - out);
}

typedef struct Restorer {
  lua_State *L;
  Cursor at, end;
  /* By their numbers, after the state itself. Upvalues are among them. */
  Table *objects;
  unsigned int made;
} Restorer;

static HOT void expect_sound(Restorer *restorer, int holds) {
  if (l_unlikely(!holds)) luaG_runerror(restorer->L, "the saved round is damaged");
}

static HOT Cursor take_bytes(Restorer *restorer, uint64_t count) {
  expect_sound(restorer, count <= (size_t)(restorer->end - restorer->at));
  return (restorer->at += count) - count;
}

static HOT uint64_t restore_count(Restorer *restorer) {
  for (uint64_t count = 0, shift = 0;; shift += 7) {
    uint64_t byte = *take_bytes(restorer, 1);
    count |= (byte & 127) << (shift & 63);
    if (byte < 128) return count;
  }
}

static const TValue *restore_constant(Restorer *restorer) {
  return luaH_getint(G(restorer->L)->cabinet.constants, (lua_Integer)restore_count(restorer));
}

static void adopt(Restorer *restorer, TValue *out, GCObject *object, unsigned int *id) {
  expect_sound(restorer, ++restorer->made < restorer->objects->alimit);
  *id = LAST_CONSTANT + restorer->made;
  setgcovalue(restorer->L, out, object);
  restorer->objects->array[restorer->made] = *out;
}

static void restore_object(Restorer *restorer, int tag, TValue *out) {
  if (tag == S_TABLE) {
    Table *table = luaH_new(restorer->L);
    adopt(restorer, out, obj2gco(table), &table->id);
  } else if (tag == S_CLOSURE) {
    const TValue *proto = restore_constant(restorer);
    expect_sound(restorer, ttypetag(proto) == LUA_VPROTO);
    LClosure *closure = luaF_newLclosure(restorer->L, gco2p(gcvalue(proto))->sizeupvalues);
    closure->p = gco2p(gcvalue(proto));
    adopt(restorer, out, obj2gco(closure), &closure->id);
  } else if (tag == S_SEEN) {
    uint64_t number = restore_count(restorer);
    expect_sound(restorer, number < restorer->made);
    setobj(restorer->L, out, &restorer->objects->array[number + 1]);
  } else {
    expect_sound(restorer, tag == S_CONSTANT);
    setobj(restorer->L, out, restore_constant(restorer));
  }
}

static HOT void restore_value(Restorer *restorer, TValue *out) {
  int tag = *take_bytes(restorer, 1);
  if (tag >= S_SMALL) {
    setivalue(out, tag - S_SMALL);
  } else if (tag == S_STRING) {
    uint64_t length = restore_count(restorer);
    TString *text = luaS_newlstr(restorer->L, (const char *)take_bytes(restorer, length), (size_t)length);
    /* Or else the first call to use it as a key would pay for that, and no later one. */
    if (text->tt == LUA_VLNGSTR) luaS_hashlongstr(text);
    setsvalue(restorer->L, out, text);
  } else if (tag == S_INTEGER) {
    uint64_t number = restore_count(restorer);
    setivalue(out, (lua_Integer)(number & 1 ? ~(number >> 1) : number >> 1));
  } else if (tag == S_FLOAT) {
    union { uint64_t bits; double value; } number = {big_endian_64(take_bytes(restorer, 8))};
    setfltvalue(out, number.value);
  } else if (tag <= S_TRUE) {
    settt_(out, tag == S_NIL ? LUA_VNIL : tag == S_FALSE ? LUA_VFALSE : LUA_VTRUE);
  } else {
    TValue object;
    restore_object(restorer, tag, &object);
    expect_sound(restorer, ttistable(&object) || ttisfunction(&object));
    setobj(restorer->L, out, &object);
  }
}

static void restore_table(Restorer *restorer, Table *table) {
  TValue key, value;
  restore_value(restorer, &value);
  if (ttistable(&value)) table->metatable = hvalue(&value);
  uint64_t length = restore_count(restorer), count = restore_count(restorer);
  expect_sound(restorer, (length | count) <= 2 * (size_t)(restorer->end - restorer->at));
  if (length + count > 0) luaH_resize(restorer->L, table, (unsigned int)length, (unsigned int)count);
  for (size_t i = 0; i < length; i++) restore_value(restorer, &table->array[i]);
  for (size_t i = 0; i < count; i++) {
    restore_value(restorer, &key);
    restore_value(restorer, &value);
    luaH_set(restorer->L, table, &key, &value);
    /* Keys can be chosen to collide. */
    spend(restorer->L, 0);
  }
  invalidateTMcache(table);
}

static void restore_upvalue(Restorer *restorer, UpVal **place) {
  TValue found;
  int tag = *take_bytes(restorer, 1);
  if (tag == S_UPVALUE) {
    adopt(restorer, &found, obj2gco(*place), &(*place)->id);
    restore_value(restorer, (*place)->v.p);
  } else {
    restore_object(restorer, tag, &found);
    expect_sound(restorer, ttypetag(&found) == LUA_VUPVAL);
    *place = gco2upv(gcvalue(&found));
  }
}

/* Gives a list of the state, and then of all its objects. */
static Table *restore_state(lua_State *L, Cursor bytes, size_t length) {
  Restorer restorer = {L, bytes, bytes + length, luaH_new(L), 0};
  uint32_t count = big_endian_32(take_bytes(&restorer, 4));
  expect_sound(&restorer, count <= length);
  luaH_resizearray(L, restorer.objects, count + 1);
  restore_value(&restorer, &restorer.objects->array[0]);
  for (unsigned int number = 1; number <= restorer.made; number++) {
    GCObject *object = gcvalue(&restorer.objects->array[number]);
    if (object->tt == LUA_VTABLE) restore_table(&restorer, gco2t(object));
    if (object->tt != LUA_VLCL) continue;
    luaF_initupvals(L, gco2lcl(object));
    for (int i = 0; i < gco2lcl(object)->nupvalues; i++) restore_upvalue(&restorer, &gco2lcl(object)->upvals[i]);
  }
  return restorer.objects;
}
