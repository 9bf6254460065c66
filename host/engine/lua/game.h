/* Runs a game so that a call depends on its round and its arguments alone, and not on the calls before it.
**
** The collector runs only between calls, since it would change the order of `pairs`. The other half is machine.rs.
*/

enum { SPARE_GARBAGE = 256 << 10 };

typedef enum { LOOKS, CHANGES, SETS_RULES } Access;

typedef struct GameCall {
  Access access;
  /* Null if it is the state that the last call looked at. */
  const uint8_t *state;
  size_t state_length;
  /* Padded, as for decode.h. */
  const uint8_t *argument;
  size_t argument_length;
  uint64_t random[4];
  /* Where a changed state goes. */
  uint8_t *out;
  size_t out_length;
  int has_refused_change;
} GameCall;

static void collect(lua_State *L) {
  G(L)->gcstopem = 0;
  luaC_fullgc(L, 0);
  G(L)->cabinet.collect_at = 2 * gettotalbytes(G(L)) + SPARE_GARBAGE;
  if (G(L)->cabinet.collect_at > MEMORY_LIMIT / 4) G(L)->cabinet.collect_at = gettotalbytes(G(L)) + MEMORY_LIMIT / 16;
  G(L)->gcstopem = 1;
}

/* Before the game's own code runs. */
int cabinet_begin_game(lua_State *L) {
  lua_getglobal(L, "math");
  lua_getfield(L, -1, "random");
  lua_getupvalue(L, -1, 1);
  G(L)->cabinet.random = lua_touserdata(L, -1);
  G(L)->cabinet.is_game = 1;
  lua_gc(L, LUA_GCINC, 0, 0, 0);
  lua_gc(L, LUA_GCSTOP);
  collect(L);
  return 0;
}

static void keep_constant(lua_State *L, unsigned int *id, TValue *value) {
  if (*id == 0) *id = next_id(L);
  luaH_setint(L, G(L)->cabinet.constants, *id, value);
}

static void keep_c_function(lua_State *L, TValue *value) {
  if (!ttislcf(value)) return;
  if (isempty(find_anchor(L, value))) anchor(L, value, next_id(L));
  luaH_setint(L, G(L)->cabinet.constants, ivalue(find_anchor(L, value)), value);
}

/* Numbers all that is there once the game has loaded, which locks it. The newest come first, so the game's
** own numbers don't depend on what the host has made. */
int cabinet_freeze_game(lua_State *L) {
  global_State *g = G(L);
  TValue value;
  collect(L);
  GCObject *newest = g->allgc;
  g->cabinet.constants = luaH_new(L);
  for (GCObject *object = newest; object != NULL; object = object->next) {
    setgcovalue(L, &value, object);
    if (object == gcvalue(&g->l_registry) || object == (GCObject *)g->cabinet.anchors) continue;
    unsigned int *id = object->tt == LUA_VUPVAL ? &gco2upv(object)->id : object->tt == LUA_VPROTO ? &gco2p(object)->id : id_of(&value);
    if (id != NULL) keep_constant(L, id, &value);
    /* These leave a mark the first time. */
    if (object->tt == LUA_VLNGSTR) luaS_hashlongstr(gco2ts(object));
    if (object->tt == LUA_VTABLE) setlimittosize(gco2t(object)), gco2t(object)->flags |= PINNED;
  }
  for (GCObject *object = newest; object != NULL; object = object->next) {
    if (object->tt != LUA_VTABLE || gco2t(object)->id == 0) continue;
    for (int i = 0; i < allocsizenode(gco2t(object)); i++) keep_c_function(L, gval(gnode(gco2t(object), i)));
  }
  return 0;
}

/* Takes a `GameCall` and a function, which gets the state and the argument. One that changes it returns it. */
int cabinet_call_game(lua_State *L) {
  global_State *g = G(L);
  CabinetState *own = &g->cabinet;
  GameCall *call = lua_touserdata(L, 1);
  /* What comes before and after the game's own work is paid for by the state's size. */
  int64_t fuel = gauge.fuel;
  if (call->state != NULL) own->objects = NULL;
  if (gettotalbytes(g) > own->collect_at) collect(L);
  own->uncounted_bytes = gettotalbytes(g);
  if (call->state != NULL) own->objects = restore_state(L, call->state, call->state_length);
  setobj2s(L, L->top.p++, &own->objects->array[0]);
  decode(L, call->argument, call->argument + call->argument_length, 0);
  g->gcstopem = 1;
  own->uncounted_bytes = gettotalbytes(g);
  own->last_id = LAST_CONSTANT + own->objects->alimit;
  own->last_locked = call->access == LOOKS ? own->last_id : call->access == CHANGES ? LAST_CONSTANT : 0;
  own->has_refused_change = &call->has_refused_change;
  memcpy(own->random, call->random, sizeof(call->random));
  gauge.fuel = fuel;
  lua_call(L, 2, 1);
  if (call->access != CHANGES) return 1;
  fuel = gauge.fuel;
  own->uncounted_bytes = gettotalbytes(g);
  call->out_length = save_state(L, s2v(L->top.p - 1), call->out, call->out_length);
  memcpy(call->random, own->random, sizeof(call->random));
  gauge.fuel = fuel;
  return 0;
}
