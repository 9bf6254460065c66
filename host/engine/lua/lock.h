/* Keeps all that a game changes inside its round. Objects are locked by their numbers: those made at load
** have the lowest, then come the state's, and what a call makes has none or a higher one. */

enum { LAST_CONSTANT = 1 << 24 };

static inline int is_locked(lua_State *L, unsigned int id) { return l_unlikely(id != 0) && id <= G(L)->cabinet.last_locked; }

/* `what` and `name` make up the words for a thing that was made at load. */
static RARE l_noret refuse_change(lua_State *L, unsigned int id, const char *what, const char *name, const char *advice) {
  *G(L)->cabinet.has_refused_change = 1;
  if (id > LAST_CONSTANT) luaG_runerror(L, "this function only looks at the round, so it can't change state: do that in tick, or change a copy()");
  const char *thing = name != NULL ? luaO_pushfstring(L, "%s '%s'", what, name) : what;
  luaG_runerror(L, "%s can't change once the game has loaded: %s", thing, advice);
}

static RARE l_noret refuse_write(lua_State *L, Table *table, const TValue *key) {
  const char *name = key != NULL && ttisstring(key) ? getstr(tsvalue(key)) : NULL;
  if (table == hvalue(&hvalue(&G(L)->l_registry)->array[LUA_RIDX_GLOBALS - 1])) {
    refuse_change(L, table->id, "the global", name, "put it in state, or write 'local' before it");
  }
  int is_for_class = name != NULL && strcmp(name, "__index") == 0;
  refuse_change(L, table->id, "a table that was made at load", NULL,
                is_for_class ? "set a class's __index once, at the top of the file, and put what changes in state"
                             : "put it in state, or a copy() of it");
}

static inline void check_table(lua_State *L, Table *table, const TValue *key) {
  if (is_locked(L, table->id)) refuse_write(L, table, key);
}

static inline int is_open(lua_State *L, const TValue *table) { return !is_locked(L, hvalue(table)->id); }

/* The usual `self.__index = self` in a constructor is harmless once it has been done at load. */
static RARE void overwrite_locked(lua_State *L, Table *table, const TValue *slot, const TValue *key, const TValue *value) {
  int is_repeated = ttisshrstring(key) && tsvalue(key) == G(L)->tmname[TM_INDEX] && luaV_rawequalobj(slot, value);
  if (!is_repeated) refuse_write(L, table, key);
}

static RARE l_noret refuse_local(lua_State *L, LClosure *closure, int index) {
  TString *name = closure->p->upvalues[index].name;
  refuse_change(L, closure->upvals[index]->id, "the top-level local", name != NULL ? getstr(name) : NULL, "put it in state");
}

/* For a coroutine or an iterator, which changes by being run. */
static inline void check_running(lua_State *L, unsigned int id, const char *what) {
  if (is_locked(L, id)) refuse_change(L, id, what, NULL, "put its progress in state");
}

/* `#` leaves a hint in a table, by which one with gaps may later give another length. This flag keeps it from that. */
enum { PINNED = 1 << 6 };

static lua_Unsigned pinned_length(const Table *table) {
  Table copy = *table;
  copy.flags &= ~PINNED;
  return luaH_getn(&copy);
}
