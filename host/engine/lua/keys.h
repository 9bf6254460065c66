/* Lua hashes an object by its address, so the order of `pairs` would differ from run to run.
** Here an object is numbered when it is first made a key. */

/* The few other things with an address, such as C functions, all hash alike. */
static inline unsigned int *id_of(const TValue *key) {
  switch (ttypetag(key)) {
    case LUA_VTABLE: return &hvalue(key)->id;
    case LUA_VLCL: return &clLvalue(key)->id;
    case LUA_VCCL: return &clCvalue(key)->id;
    case LUA_VTHREAD: return &thvalue(key)->id;
    default: return NULL;
  }
}

static inline unsigned int key_id(const TValue *key) {
  const unsigned int *id = id_of(key);
  return id != NULL ? *id : 0;
}

static inline unsigned int next_id(lua_State *L) {
  return G(L)->cabinet.last_id = G(L)->cabinet.last_id % UINT_MAX + 1;
}

static inline void give_id(lua_State *L, const TValue *key) {
  unsigned int *id = id_of(key);
  if (id != NULL && *id == 0) *id = next_id(L);
}

/* `tostring` shows that number too, in place of an address. */
static void push_numbered(lua_State *L, const char *kind, const TValue *object) {
  char digits[16];
  TValue copy = *object;
  give_id(L, &copy);
  unsigned int id = key_id(&copy);
  if (ttislcf(&copy)) {
    /* Nothing may outlast a call into a game. */
    if (isempty(find_anchor(L, &copy)) && G(L)->cabinet.constants == NULL) anchor(L, &copy, next_id(L));
    if (!isempty(find_anchor(L, &copy))) id = (unsigned int)ivalue(find_anchor(L, &copy));
  }
  charge(2 * INSTRUCTION);
  snprintf(digits, sizeof(digits), "0x%08x", id);
  lua_pushfstring(L, "%s: %s", kind, digits);
}
